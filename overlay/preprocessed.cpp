#include "overlay/preprocessed.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <limits>
#include <set>

namespace cuferry::overlay {
namespace {

namespace tok = clang::tok;
using dialect::Directive;
using dialect::Token;

// Counts lines up to places that come in order.
class LineCounter {
 public:
  LineCounter(const char* start, unsigned line) : at_(start), line_(line) {}

  unsigned line_of(const Token& token) {
    line_ += std::count(at_, token.text.begin(), '\n');
    at_ = token.text.begin();
    return line_;
  }

 private:
  const char* at_;
  unsigned line_;
};

// `# 12 "a.cu" 1`, where the flag 1 enters a file and 2 returns to one.
bool is_marker(const Directive& directive) {
  return directive.tokens.size() > 2 && directive.tokens[1].kind == tok::numeric_constant;
}

}  // namespace

std::string literal_value(llvm::StringRef literal) {
  if (literal.starts_with("R")) return literal.slice(literal.find('(') + 1, literal.rfind(')')).str();
  std::string value;
  for (llvm::StringRef rest = literal.drop_front().drop_back(); !rest.empty();) {
    const bool is_escape = rest.consume_front("\\");
    const bool is_hexadecimal = is_escape && rest.consume_front("x");
    const llvm::StringRef digits =
        is_hexadecimal ? rest.take_while(llvm::isHexDigit) : rest.take_front(3).take_while(llvm::isDigit);
    if (unsigned code = 0; is_escape && llvm::to_integer(digits, code, is_hexadecimal ? 16 : 8)) {
      value += static_cast<char>(code);
      rest = rest.drop_front(digits.size());
    } else if (!rest.empty()) {
      const size_t letter = is_escape ? llvm::StringRef("ntrfv").find(rest.front()) : llvm::StringRef::npos;
      value += letter == llvm::StringRef::npos ? rest.front() : "\n\t\r\f\v"[letter];
      rest = rest.drop_front();
    }
  }
  return value;
}

Preprocessed::Preprocessed(std::string text, const Overlay& overlay, llvm::ArrayRef<std::string> vendor_folders)
    : text_(std::move(text)), overlay_(overlay) {
  std::vector<size_t> stack;
  llvm::StringRef presumed;
  LineCounter lines(text_.data(), 1);
  const auto enter = [&](llvm::StringRef literal) {
    const std::string path = literal_value(literal);
    const auto holds = [&](const std::string& folder) { return path.starts_with(folder + "/"); };
    // Forced headers come from files such as <built-in>.
    const bool is_root = stack.empty() || presumed.starts_with("\"<");
    const bool is_users = is_root ? overlay.has_file(path) : inclusions_[stack.back()].is_users;
    const size_t root = is_root ? inclusions_.size() : inclusions_[stack.back()].root;
    stack.push_back(inclusions_.size());
    inclusions_.push_back({path, literal, root, is_users && llvm::none_of(vendor_folders, holds)});
  };
  const auto add = [&](const Token& token) {
    if (stack.empty()) return;
    Inclusion& inclusion = inclusions_[stack.back()];
    if (!inclusion.is_users || presumed != inclusion.literal) return;
    inclusion.tokens.push_back(tokens_.size());
    tokens_.push_back(token);
    places_.push_back({stack.back(), lines.line_of(token)});
  };

  const dialect::LexedFile file = dialect::lex(text_);
  size_t next = 0;
  for (const Directive& directive : file.directives) {
    while (next < directive.next_code_token) add(file.code[next++]);
    const dialect::Tokens words = directive.tokens;
    if (!is_marker(directive)) {
      add({tok::hash, llvm::StringRef(words[0].text.begin(), words.back().text.end() - words[0].text.begin())});
      continue;
    }
    const llvm::StringRef flag = words.size() > 3 ? words[3].text : "";
    if (flag == "1" || stack.empty()) enter(words[2].text);
    if (flag == "2" && stack.size() > 1) stack.pop_back();
    presumed = words[2].text;
    lines = LineCounter(words[0].text.begin(), std::stoul(words[1].text.str()) - 1);
  }
  while (next < file.code.size()) add(file.code[next++]);
}

std::string Preprocessed::line_directive(const Token& token) const {
  const Place& place = places_[&token - tokens_.data()];
  return llvm::formatv("#line {0} {1}\n", place.line, inclusions_[place.inclusion].literal);
}

// The text is preprocessed again, so macros that name themselves are hidden from it.
std::string Preprocessed::expansion(llvm::ArrayRef<size_t> tokens) const {
  const std::string line = llvm::formatv("\n#line {0}\n", places_[tokens.front()].line);
  std::string text;
  std::set<llvm::StringRef> hidden;
  for (const size_t index : tokens) {
    const Token& token = tokens_[index];
    if (overlay_.is_recursive_macro(token.text)) hidden.insert(token.text);
    if (index > 0 && tokens_[index - 1].text.end() != token.text.begin()) text += ' ';
    const std::string spelling = edits_.contains(index) ? " " + edits_.at(index) + " " : token.text.str();
    text += token.text.starts_with("#") ? llvm::formatv("\n{0}{1}", spelling, line).str() : spelling;
  }
  std::string before;
  for (const llvm::StringRef name : hidden) {
    before += llvm::formatv("\n#pragma push_macro(\"{0}\")\n#undef {0}", name);
    text += llvm::formatv("\n#pragma pop_macro(\"{0}\")", name);
  }
  return before + line + text + line;
}

// clang writes a macro's expansion, and all that follows it, on the line where its use begins. So a line of its output
// stands for the source's tokens up to the line of the next. Directives among those stay.
std::string Preprocessed::edited(const Inclusion& inclusion, const std::string& source) const {
  const dialect::LexedFile file = dialect::lex(source);
  const auto renumbers = [](const Directive& directive) { return directive.is("line") || is_marker(directive); };
  if (llvm::any_of(file.directives, renumbers)) return source;
  std::string result;
  const char* copied = source.data();
  LineCounter lines(source.data(), 1);
  auto written = file.code.begin();
  for (llvm::ArrayRef<size_t> rest = inclusion.tokens; !rest.empty();) {
    const unsigned line = places_[rest.front()].line;
    const llvm::ArrayRef<size_t> group = rest.take_while([&](size_t index) { return places_[index].line == line; });
    rest = rest.drop_front(group.size());
    if (llvm::none_of(group, [&](size_t index) { return edits_.contains(index); })) continue;
    const unsigned end = rest.empty() ? std::numeric_limits<unsigned>::max() : places_[rest.front()].line;
    std::string text = expansion(group);
    for (; written != file.code.end() && lines.line_of(*written) < end; ++written) {
      if (lines.line_of(*written) < line) continue;
      result.append(copied, written->text.begin()).append(std::exchange(text, ""));
      result.append(written->text.count('\n'), '\n');
      copied = written->text.end();
    }
  }
  return result.append(copied, source.data() + source.size());
}

Overlay Preprocessed::apply(const std::string& declarations) const {
  Overlay result = overlay_;
  if (edits_.empty()) return result;
  const Inclusion& root = inclusions_[inclusions_[places_[edits_.begin()->first].inclusion].root];
  std::map<std::string, std::vector<const Inclusion*>> readings{{overlay_name(root.path), {}}};
  std::set<size_t> changed;
  for (const auto& [index, text] : edits_) changed.insert(places_[index].inclusion);
  for (const size_t index : changed) readings[overlay_name(inclusions_[index].path)];
  for (const Inclusion& inclusion : inclusions_) {
    const auto file = readings.find(overlay_name(inclusion.path));
    if (file != readings.end()) file->second.push_back(&inclusion);
  }
  size_t count = 0;
  for (auto& [name, inclusions] : readings) {
    // A header without a guard may expand differently each time, so it gets a version for each reading.
    const auto is_empty = [&](const Inclusion* inclusion) { return inclusion->tokens.empty() && inclusion != &root; };
    if (llvm::count_if(inclusions, is_empty) + 1 == std::ssize(inclusions)) llvm::erase_if(inclusions, is_empty);
    const std::string source = without_byte_order_mark(overlay_.text(inclusions.front()->path));
    std::string text = "#if 0\n";
    for (const Inclusion* inclusion : inclusions) {
      text += llvm::formatv("#elif defined(__CUDA_ARCH__) && !defined(__CUFERRY_READ_{0})\n", count);
      if (inclusions.size() > 1) text += llvm::formatv("#define __CUFERRY_READ_{0}\n", count);
      ++count;
      text += inclusion == &root ? declarations + "#line 1 " + root.literal.str() : "#line 1";
      text += "\n" + edited(*inclusion, source) + "\n\n";
    }
    result.replace(name, text.append("#else\n#line 1\n").append(source).append("\n\n#endif\n"));
  }
  return result;
}

}  // namespace cuferry::overlay
