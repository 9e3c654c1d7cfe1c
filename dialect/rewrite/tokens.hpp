// The tokens that the rewrite rules read, and the edits that they propose.
#pragma once

#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cuferry::dialect {

struct Token {
  clang::tok::TokenKind kind;
  llvm::StringRef text;
  // A directive lies between this token and the one before, so the compiler may see only one of the two.
  bool follows_directive = false;
};

using Tokens = llvm::ArrayRef<Token>;

// Puts `text` in the place of `count` tokens, starting with `first`. With a count of 0, it goes before that token.
struct Edit {
  const Token* first;
  size_t count;
  std::string text;
};

using Edits = std::vector<Edit>;

struct Directive {
  std::vector<Token> tokens;  // From the `#` on.
  size_t next_code_token;

  bool is(llvm::StringRef name) const { return tokens.size() > 1 && tokens[1].text == name; }
};

// A file as written, with every branch of its conditionals. Keywords are raw identifiers.
struct LexedFile {
  std::vector<Token> code;
  std::vector<Directive> directives;
};

// `source` must be followed by a null character.
LexedFile lex(llvm::StringRef source);

// Applies edits to the text that their tokens point into. Every token that remains keeps its line.
std::string apply(llvm::StringRef source, Edits edits);

// 1 for an opening bracket of any shape, -1 for a closing one, else 0.
int nesting_change(clang::tok::TokenKind kind);

// The index of the bracket that closes tokens[open], or tokens.size().
size_t closing_bracket(Tokens tokens, size_t open);

// The tokens with a space wherever the source had anything between them.
std::string spell(Tokens tokens);

}  // namespace cuferry::dialect
