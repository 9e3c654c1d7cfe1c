// Separates code from directives, and pairs brackets even where the branches of an #if each open one.
#include "check/source/lexer.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace cuferry::check {
namespace {

constexpr std::size_t padding = 8;
constexpr Token semicolon{.text = ";"};

Token::Kind kind_of(const clang::Token& token) {
  if (token.is(clang::tok::raw_identifier)) return Token::Kind::name;
  if (token.is(clang::tok::numeric_constant)) return Token::Kind::number;
  return clang::tok::isStringLiteral(token.getKind()) ? Token::Kind::string : Token::Kind::other;
}

/// Tokens whose brackets are paired as they arrive.
struct Stream {
  std::vector<Token> tokens{padding, semicolon};
  std::vector<int> open;

  void add(Token token) {
    const int index = static_cast<int>(tokens.size());
    tokens.push_back(token);
    if (token.text.size() != 1) return;
    if (holds("([{", token.text)) open.push_back(index);
    const std::size_t bracket = std::string_view(")]}").find(token.text);
    if (bracket == std::string_view::npos) return;
    // A brace ends whatever was left open inside it.
    while (token.is("}") && !open.empty() && !tokens[open.back()].is("{")) open.pop_back();
    if (open.empty() || tokens[open.back()].text[0] != "([{"[bracket]) return;
    tokens[open.back()].to_partner = index - open.back();
    tokens[index].to_partner = open.back() - index;
    open.pop_back();
  }
};

class Reader {
 public:
  Lexed read(std::string_view text) {
    static const clang::LangOptions language = cuda_language();
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    std::vector<Token> directive;
    for (clang::Token raw;;) {
      lexer.LexFromRawLexer(raw);
      if (!directive.empty() && (raw.isAtStartOfLine() || raw.is(clang::tok::eof))) {
        obey(directive);
        directive.clear();
      }
      if (raw.is(clang::tok::eof)) return finish();
      const Token token{.text = unspliced({lexer.getBufferLocation() - raw.getLength(), raw.getLength()}),
                        .kind = kind_of(raw)};
      if (!directive.empty() || (raw.isAtStartOfLine() && raw.is(clang::tok::hash))) {
        directive.push_back(token);
      } else if (!is_skipping()) {
        code_.add(token);
      }
    }
  }

 private:
  struct Condition {
    bool in_dead_code = false;
    bool skipping = false;
    bool decided = false;
    std::size_t open_brackets = 0;
  };

  struct Definition {
    std::size_t name, end;
  };

  static clang::LangOptions cuda_language() {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = true;
    language.LineComment = language.RawStringLiterals = language.CUDA = true;
    return language;
  }

  /// A token in the first column of a continued line begins at the backslash.
  static std::string_view unspliced(std::string_view text) {
    if (text.size() > 1 && text[0] == '\\')
      text.remove_prefix(std::min(text.find_first_not_of("\\\r\n "), text.size()));
    return text;
  }

  bool is_skipping() const { return !conditions_.empty() && conditions_.back().skipping; }

  void obey(const std::vector<Token>& line) {
    if (line.size() < 2) return;
    const Token& word = line[1];
    if (word.text.starts_with("if")) {
      conditions_.push_back({.in_dead_code = is_skipping(), .open_brackets = code_.open.size()});
      enter_branch(line);
    } else if (word.text.starts_with("el") && !conditions_.empty()) {
      code_.open.resize(std::min(code_.open.size(), conditions_.back().open_brackets));
      enter_branch(line);
    } else if (word.is("endif") && !conditions_.empty()) {
      conditions_.pop_back();
    } else if (is_skipping() || line.size() < 3) {
      return;
    } else if (word.is("define")) {
      const std::size_t name = macros_.tokens.size();
      for (const Token& token : Run(line).subspan(2)) macros_.add(token);
      definitions_.push_back({name, macros_.tokens.size()});
      macros_.open.clear();
      macros_.add(semicolon);
    } else if (word.is("include") && (line[2].is("<") ? line.back().is(">") : line[2].kind == Token::Kind::string)) {
      const std::string_view last = line[2].is("<") ? line.back().text : line[2].text;
      result_.includes.push_back({{line[2].text.data() + 1, &last.back()}});
    }
  }

  void enter_branch(const std::vector<Token>& line) {
    Condition& condition = conditions_.back();
    const std::string_view constant = line.size() == 3 ? line[2].text : "";
    condition.skipping = condition.in_dead_code || condition.decided || constant == "0";
    condition.decided |= constant == "1";
  }

  Lexed finish() {
    std::vector<Token>& tokens = result_.tokens = std::move(code_.tokens);
    const std::size_t base = tokens.size();
    tokens.insert(tokens.end(), macros_.tokens.begin(), macros_.tokens.end());
    tokens.insert(tokens.end(), padding, semicolon);
    result_.code = Run(tokens).subspan(padding, base - padding);
    for (const Definition& definition : definitions_) {
      const Token* name = &tokens[base + definition.name];
      Macro macro{.name = name};
      macro.takes_arguments = name->is_called() && name[1].text.data() == name->text.data() + name->text.size();
      if (macro.takes_arguments) macro.parameters = inside(name[1]);
      macro.body = {macro.takes_arguments ? name[1].after() : name + 1, &tokens[base + definition.end]};
      result_.macros.push_back(macro);
    }
    return std::move(result_);
  }

  Stream code_, macros_;
  std::vector<Definition> definitions_;
  std::vector<Condition> conditions_;
  Lexed result_;
};

}  // namespace

Lexed lex(std::string_view text) { return Reader().read(text); }

}  // namespace cuferry::check
