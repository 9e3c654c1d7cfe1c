#include "overlay/overlay.hpp"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include "dialect/rewrite/rewrite.hpp"
#include "dialect/rewrite/tokens.hpp"

namespace cuferry::overlay {
namespace {

namespace fs = llvm::sys::fs;
using dialect::Directive;
using dialect::Token;

std::string absolute(const llvm::Twine& name) {
  llvm::SmallString<256> result;
  name.toVector(result);
  if (fs::make_absolute(result)) return name.str();
  return std::string(result);
}

// The header that a directive names. A macro whose body is one may be used in a computed #include.
llvm::StringRef header_name(const Directive& directive) {
  const size_t first = directive.is("define") ? 3 : 2;
  const bool may_name = directive.is("include") || directive.is("include_next") || directive.is("define");
  if (!may_name || directive.tokens.size() <= first) return {};
  const char* begin = directive.tokens[first].text.begin();
  const llvm::StringRef text(begin, directive.tokens.back().text.end() - begin);
  const bool delimited =
      (text.starts_with("\"") && text.ends_with("\"")) || (text.starts_with("<") && text.ends_with(">"));
  return delimited && text.size() > 2 ? text.drop_front().drop_back() : llvm::StringRef();
}

bool defines_recursive_macro(const Directive& directive) {
  const auto is_its_name = [&](const Token& token) { return token.text == directive.tokens[2].text; };
  return directive.is("define") && directive.tokens.size() > 3 &&
         llvm::any_of(llvm::drop_begin(directive.tokens, 3), is_its_name);
}

bool is_long_literal(const Token& token) {
  return clang::tok::isStringLiteral(token.kind) && token.text.split('"').first.ends_with("R") &&
         token.text.contains('\n');
}

bool looks_like_ptx(const Token& token) {
  static const llvm::Regex modifier(R"(\.([bsuf](16|32|64)|a?sync))");
  return clang::tok::isStringLiteral(token.kind) && modifier.match(token.text);
}

std::string on_one_line(llvm::StringRef raw) {
  std::string text = raw.split('R').first.str() + '"';
  for (const char c : raw.slice(raw.find('(') + 1, raw.rfind(')'))) {
    if (c == '"' || c == '\\' || c == '\n') text += '\\';
    if (c != '\r') text += c == '\n' ? 'n' : c;
  }
  return text.append(raw.substr(raw.rfind('"')));
}

std::string by_pass(llvm::StringRef device, llvm::StringRef host) {
  return "#ifdef __CUDA_ARCH__\n#line 1\n" + without_byte_order_mark(device) + "\n\n#else\n#line 1\n" +
         without_byte_order_mark(host) + "\n\n#endif\n";
}

}  // namespace

std::string read_file(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) throw Failure(llvm::toString(llvm::createFileError(path, buffer.getError())));
  return (*buffer)->getBuffer().str();
}

void write_file(const std::string& path, llvm::StringRef text) {
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << text;
    return llvm::Error::success();
  });
  if (error) throw Failure(llvm::toString(std::move(error)));
}

std::string without_byte_order_mark(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

std::string overlay_name(llvm::StringRef path) {
  llvm::SmallString<256> name(absolute(path));
  llvm::sys::path::remove_dots(name, /*remove_dot_dot=*/true);
  return std::string(name);
}

Overlay::Overlay(llvm::ArrayRef<std::string> sources, llvm::ArrayRef<std::string> forced_headers,
                 std::vector<std::string> folders)
    : folders_(std::move(folders)) {
  std::vector<std::string> pending;
  for (const std::string& source : sources) pending.push_back(absolute(source));
  for (const std::string& header : forced_headers) find_header(header, ".", pending);
  while (!pending.empty()) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    visit(file, pending);
  }
}

void Overlay::visit(const std::string& file, std::vector<std::string>& pending) {
  if (!files_.insert(overlay_name(file)).second) return;
  const std::string source = read_file(file);
  if (std::optional<std::string> changed = dialect::rewrite_source(source)) replace(file, std::move(*changed));
  const auto note_words = [&](dialect::Tokens tokens) {
    for (const Token& token : tokens) {
      if (token.kind == clang::tok::raw_identifier) words_.insert(token.text);
      has_ptx_literal_ = has_ptx_literal_ || looks_like_ptx(token);
      if (is_long_literal(token) && !llvm::is_contained(files_with_long_literals_, file))
        files_with_long_literals_.push_back(file);
    }
  };
  const dialect::LexedFile lexed = dialect::lex(source);
  note_words(lexed.code);
  for (const Directive& directive : lexed.directives) {
    if (directive.is("define")) note_words(directive.tokens);
    if (defines_recursive_macro(directive)) recursive_macros_.insert(directive.tokens[2].text);
    const llvm::StringRef header = header_name(directive);
    if (!header.empty()) find_header(header, llvm::sys::path::parent_path(file), pending);
  }
}

// Every match is taken: which one the compiler reads depends on the include's form, and an unread one is harmless.
void Overlay::find_header(llvm::StringRef header, llvm::StringRef beside, std::vector<std::string>& found) const {
  const auto consider = [&](llvm::StringRef folder) {
    std::string candidate = llvm::sys::path::is_absolute(header) ? header.str() : absolute(folder + "/" + header);
    if (fs::is_regular_file(candidate)) found.push_back(std::move(candidate));
  };
  consider(beside);
  llvm::for_each(folders_, consider);
}

Overlay Overlay::with_one_line_literals() const {
  Overlay result = *this;
  for (const std::string& file : files_with_long_literals_) {
    const std::string source = text(file);
    const dialect::LexedFile lexed = dialect::lex(source);
    dialect::Edits edits;
    const auto join_lines = [&](dialect::Tokens tokens) {
      for (const Token& token : tokens) {
        if (is_long_literal(token)) edits.push_back({&token, 1, on_one_line(token.text)});
      }
    };
    join_lines(lexed.code);
    for (const Directive& directive : lexed.directives) join_lines(directive.tokens);
    result.replace(file, dialect::apply(source, std::move(edits)));
  }
  return result;
}

std::string Overlay::text(const std::string& path) const {
  const auto changed = changed_.find(overlay_name(path));
  return changed == changed_.end() ? read_file(path) : changed->second;
}

void Overlay::replace(Pass pass, const std::string& path, std::string text) {
  const std::string name = overlay_name(path);
  on_host_.try_emplace(name, changed_.try_emplace(name, this->text(path)).first->second);
  (pass == Pass::host ? on_host_ : changed_)[name] = std::move(text);
}

void Overlay::write(const std::string& path) const {
  llvm::vfs::YAMLVFSWriter overlay;
  overlay.setUseExternalNames(false);
  const std::string folder = overlay_name(path) + ".files";
  // An earlier overlay may have had more files.
  for (size_t stale = changed_.size(); !fs::remove(folder + "/" + std::to_string(stale), false);) ++stale;
  size_t number = 0;
  for (const auto& [original, text] : changed_) {
    if (const std::error_code code = fs::create_directories(folder)) throw Failure(folder + ": " + code.message());
    const std::string copy = folder + "/" + std::to_string(number++);
    const auto host = on_host_.find(original);
    write_file(copy, host == on_host_.end() || host->second == text ? text : by_pass(text, host->second));
    overlay.addFileMapping(original, copy);
  }
  std::string description;
  llvm::raw_string_ostream stream(description);
  overlay.write(stream);
  write_file(path, description);
}

}  // namespace cuferry::overlay
