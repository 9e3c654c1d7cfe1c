// Finds the extent of expressions and statements among tokens, without knowing what any name is.
#pragma once

#include <string>

#include "check/source/token.hpp"

namespace cuferry::check {

/// How tightly `token` binds as a binary operator, from 1 for an assignment. Zero if it is not one here.
int precedence(const Token& token);
inline bool is_assignment(const Token& token) { return precedence(token) == 1; }

Run left_operand(const Token& operation);
Run right_operand(const Token& operation);
/// From `first` to the next comma, semicolon or enclosing bracket.
Run expression_from(const Token& first);
/// Without the parentheses and casts around it.
Run bare(Run expression);

/// The statement or block that starts at `first`.
Run statement_from(const Token& first);
/// The bracket that `token` stands in, or null if its statement begins first.
const Token* enclosing_bracket(const Token& token);
/// The name that receives the value of the expression that `token` is part of, or null.
const Token* assigned_name(const Token& token);

/// The source text on one line, shortened if it is long.
std::string spelling(Run run);

}  // namespace cuferry::check
