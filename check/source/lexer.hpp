// Reads a file as tokens, with clang's raw lexer: nothing is included or expanded, and only `#if 0` is left out.
#pragma once

#include "check/source/token.hpp"

namespace cuferry::check {

struct Macro {
  const Token* name = nullptr;
  bool takes_arguments = false;
  Run parameters;
  Run body;
};

struct Include {
  /// Without its quotes or angle brackets.
  std::string_view header;
};

/// It refers to the text that it was read from.
struct Lexed {
  Lexed() = default;
  Lexed(Lexed&&) = default;
  Lexed& operator=(Lexed&&) = default;

  /// The code, then each macro's definition.
  std::vector<Token> tokens;
  Run code;
  std::vector<Macro> macros;
  std::vector<Include> includes;
};

/// A null character must follow `text`.
Lexed lex(std::string_view text);

}  // namespace cuferry::check
