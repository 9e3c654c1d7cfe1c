// Every search here is bounded, so that a generated table or one endless expression takes linear time.
#include "check/source/expression.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace cuferry::check {
namespace {

constexpr int longest_expression = 100;
constexpr std::size_t longest_spelling = 60;

bool is_integer_type(const Token& token) {
  return token.is_any({"unsigned", "signed", "int", "long", "short", "uint", "ulong", "const"}) ||
         (token.is_name() && token.text.ends_with("_t"));
}

bool is_cast(const Token& opening) {
  return opening.is("(") && opening.to_partner > 1 && std::ranges::all_of(inside(opening), is_integer_type);
}

bool ends_operand(const Token& token) {
  if (token.is_name()) return !token.is_any({"return", "else", "case"});
  return token.kind == Token::Kind::number || token.is_any({")", "]", "++", "--"});
}

bool is_boundary(const Token& token) {
  return token.is_any({";", ",", "?", ":", "return", "else", "<<<", ">>>", "{", "}"});
}

/// The > of static_cast<TYPE>, or null.
const Token* end_of_cast_type(const Token& token) {
  if (!token.is("static_cast")) return nullptr;
  const Token* end = &token + 2;
  while (end->is_name() || end->is("::")) ++end;
  return end->is(">") ? end : nullptr;
}

const Token* start_of_cast(const Token& closing) {
  if (!closing.is(">")) return nullptr;
  const Token* start = &closing - 1;
  while (start->is_name() || start->is("::")) --start;
  return end_of_cast_type(start[-1]) ? start - 1 : nullptr;
}

}  // namespace

int precedence(const Token& token) {
  if (token.kind != Token::Kind::other || token.to_partner != 0) return 0;
  const int level = llvm::StringSwitch<int>(token.text)
                        .Cases({"*", "/", "%"}, 11)
                        .Cases({"+", "-"}, 10)
                        .Cases({"<<", ">>"}, 9)
                        .Cases({"<", "<=", ">", ">="}, 8)
                        .Cases({"==", "!="}, 7)
                        .Case("&", 6)
                        .Case("^", 5)
                        .Case("|", 4)
                        .Case("&&", 3)
                        .Case("||", 2)
                        .Cases({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}, 1)
                        .Default(0);
  return level > 0 && ends_operand((&token)[-1]) ? level : 0;
}

Run left_operand(const Token& operation) {
  const int level = precedence(operation);
  const Token* first = &operation;
  for (int steps = 0; steps < longest_expression; ++steps) {
    const Token* before = first - 1;
    if (const Token* cast = start_of_cast(*before)) before = cast;
    if (before->opens() || is_boundary(*before)) break;
    if (const int other = precedence(*before); other > 0 && other < level) break;
    if (before->closes() && before->partner()[-1].is_any({"if", "for", "while"})) break;
    first = before->closes() ? before->partner() : before;
  }
  return {first, &operation};
}

Run right_operand(const Token& operation) {
  const int level = precedence(operation);
  const Token* end = &operation + 1;
  for (int steps = 0; steps < longest_expression && !end->closes() && !is_boundary(*end); ++steps) {
    if (const int other = precedence(*end); other > 0 && other <= level) break;
    const Token* cast = end_of_cast_type(*end);
    end = (cast ? cast : end)->after();
  }
  return {&operation + 1, end};
}

Run expression_from(const Token& first) {
  const Token* end = &first;
  for (int steps = 0; steps < longest_expression && !end->closes() && !end->is_any({";", ",", ">>>"}); ++steps) {
    end = end->after();
  }
  return {&first, end};
}

Run bare(Run expression) {
  while (expression.size() > 2) {
    const Token* opening = expression.data();
    if (is_cast(*opening) && opening->after() < end_of(expression) && opening->after()->after() == end_of(expression)) {
      expression = {opening->after(), end_of(expression)};
      continue;
    }
    if (const Token* cast = end_of_cast_type(*opening)) opening = cast + 1;
    if (is_integer_type(*opening)) ++opening;
    if (!opening->opens() || opening->after() != end_of(expression)) break;
    expression = inside(*opening);
  }
  return expression;
}

Run statement_from(const Token& first) {
  const Token* end = &first;
  for (int steps = 0; steps < longest_expression && !end->closes(); ++steps) {
    if (end->is_any({";", "{"})) return {&first, end->after()};
    end = end->after();
  }
  return {&first, end};
}

const Token* enclosing_bracket(const Token& token) {
  const Token* before = &token - 1;
  for (int steps = 0; steps < longest_expression && !before->is_any({";", "{", "}"}); ++steps) {
    if (before->opens()) return before;
    before = before->partner() - 1;
  }
  return nullptr;
}

const Token* assigned_name(const Token& token) {
  const Token* before = &token - 1;
  for (int steps = 0; steps < longest_expression && !before->is_any({";", "}", "[", ","}); ++steps) {
    if (before->is("=")) return before[-1].is_name() ? before - 1 : nullptr;
    // As in `const int lane(threadIdx.x % 32)`.
    if (before->opens() && before[-1].is_name() && is_integer_type(before[-2])) return before - 1;
    if (before->is("{")) break;
    before = (before->closes() ? before->partner() : before) - 1;
  }
  return nullptr;
}

std::string spelling(Run run) {
  std::string text;
  const char* previous_end = nullptr;
  for (const Token& token : run) {
    if (text.size() > longest_spelling) return text + "...";
    if (previous_end && previous_end != token.text.data()) text += ' ';
    text += token.text.substr(0, token.text.find_first_of("\r\n"));
    previous_end = token.text.data() + token.text.size();
  }
  return text;
}

}  // namespace cuferry::check
