// Splits a file into tokens with clang's raw lexer, and puts it together again with edits.
#include "dialect/rewrite/tokens.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <utility>

namespace cuferry::dialect {
namespace {

namespace tok = clang::tok;

const clang::LangOptions& cuda_language() {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(options, clang::Language::CUDA, llvm::Triple(), includes,
                                        clang::LangStandard::lang_gnucxx17);
    return options;
  }();
  return language;
}

}  // namespace

LexedFile lex(llvm::StringRef source) {
  clang::Lexer lexer(clang::SourceLocation(), cuda_language(), source.begin(), source.begin(), source.end());
  LexedFile file;
  bool in_directive = false;
  clang::Token raw;
  for (lexer.LexFromRawLexer(raw); raw.isNot(tok::eof); lexer.LexFromRawLexer(raw)) {
    Token token{raw.getKind(), llvm::StringRef(lexer.getBufferLocation() - raw.getLength(), raw.getLength())};
    // A token that directly follows a spliced line end includes it.
    while (token.text.consume_front("\\\n") || token.text.consume_front("\\\r\n")) {
    }
    if (raw.isAtStartOfLine()) {
      token.follows_directive = std::exchange(in_directive, raw.is(tok::hash));
      if (in_directive) file.directives.push_back({{}, file.code.size()});
    }
    (in_directive ? file.directives.back().tokens : file.code).push_back(token);
  }
  return file;
}

std::string apply(llvm::StringRef source, Edits edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return std::pair(edit.first->text.data(), edit.count); });
  std::string out;
  const char* copied = source.begin();
  for (const Edit& edit : edits) {
    const char* begin = edit.first->text.begin();
    if (begin < copied) continue;
    const char* end = edit.count == 0 ? begin : edit.first[edit.count - 1].text.end();
    const llvm::StringRef removed(begin, end - begin);
    out.append(copied, begin);
    out += edit.text;
    // The line ends that were removed come back spliced, or a macro would end early.
    const size_t line_ends = removed.count('\n');
    for (size_t kept = llvm::StringRef(edit.text).count('\n'); kept < line_ends; ++kept) out += " \\\n";
    if (line_ends == 0 && removed.size() > edit.text.size()) {
      out.append(removed.size() - edit.text.size(), ' ');
    }
    copied = end;
  }
  out.append(copied, source.end());
  return out;
}

int nesting_change(tok::TokenKind kind) {
  if (kind == tok::l_paren || kind == tok::l_square || kind == tok::l_brace) return 1;
  return kind == tok::r_paren || kind == tok::r_square || kind == tok::r_brace ? -1 : 0;
}

size_t closing_bracket(Tokens tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    depth += nesting_change(tokens[i].kind);
    if (depth == 0) return i;
  }
  return tokens.size();
}

std::string spell(Tokens tokens) {
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i - 1].text.end() != tokens[i].text.begin()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

}  // namespace cuferry::dialect
