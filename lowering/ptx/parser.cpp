// The grammar of the PTX that can stand inside a function.
#include "lowering/ptx/parser.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/ADT/bit.h>

#include <utility>

namespace cuferry::lowering::ptx {
namespace {

// Bounds the depth of every recursion over an operand.
constexpr unsigned max_terms_in_statement = 1000;
constexpr unsigned max_registers_in_ranges = 65536;

int precedence(const Token& token) {
  return llvm::StringSwitch<int>(token.text)
      .Cases({"*", "/", "%"}, 10)
      .Cases({"+", "-"}, 9)
      .Cases({"<<", ">>"}, 8)
      .Cases({"<", ">", "<=", ">="}, 7)
      .Cases({"==", "!="}, 6)
      .Case("&", 5)
      .Case("^", 4)
      .Case("|", 3)
      .Case("&&", 2)
      .Case("||", 1)
      .Default(0);
}

Operand parse_number(const Token& token) {
  const llvm::StringRef text = token.text;
  Operand number{Operand::Kind::integer};
  llvm::StringRef digits = text;
  double real = 0;
  bool valid = false;
  if (digits.consume_front_insensitive("0f")) {
    number.kind = Operand::Kind::float32;
    valid = digits.size() == 8 && llvm::to_integer(digits, number.bits, 16);
  } else if (digits.consume_front_insensitive("0d")) {
    number.kind = Operand::Kind::float64;
    valid = digits.size() == 16 && llvm::to_integer(digits, number.bits, 16);
  } else if (!digits.starts_with_insensitive("0x") && digits.find_first_of(".eE") != llvm::StringRef::npos) {
    number.kind = Operand::Kind::float64;
    valid = !digits.getAsDouble(real);
    number.bits = llvm::bit_cast<std::uint64_t>(real);
  } else {
    digits.consume_back("U");
    valid = llvm::to_integer(digits, number.bits, 0);
  }
  if (!valid) throw Error("'" + text + "' is not a number", token.line);
  return number;
}

template <class... Parts>
Operand operation(llvm::StringRef text, Parts... parts) {
  Operand result{Operand::Kind::operation, text.str()};
  (result.parts.push_back(std::move(parts)), ...);
  return result;
}

std::vector<Operand> without_ranges(const std::vector<Operand>& declared, std::uint64_t& registers) {
  std::vector<Operand> names;
  for (const Operand& name : declared) {
    if (name.kind == Operand::Kind::name) names.push_back(name);
    if (name.bits > max_registers_in_ranges - registers) throw Error("too many registers are declared");
    registers += name.bits;
    for (std::uint64_t i = 0; i < name.bits; ++i) names.push_back({Operand::Kind::name, name.text + std::to_string(i)});
  }
  return names;
}

}  // namespace

llvm::StringRef Parser::next() { return std::exchange(token_, lexer_.next()).text; }

bool Parser::accept(llvm::StringRef text) {
  if (token_.text != text) return false;
  next();
  return true;
}

void Parser::expected(const llvm::Twine& what) const {
  if (at_end()) fail("expected " + what + " at the end");
  fail("expected " + what + " before '" + token_.text + "'");
}

void Parser::expect(llvm::StringRef text) {
  if (!accept(text)) expected("'" + text + "'");
}

llvm::StringRef Parser::word(const char* what) {
  if (token_.kind != Token::Kind::word) expected(what);
  return next();
}

std::uint64_t Parser::integer(const char* what) {
  if (token_.kind != Token::Kind::number) expected(what);
  const Operand number = parse_number(token_);
  if (number.kind != Operand::Kind::integer) expected(what);
  next();
  return number.bits;
}

llvm::StringRef Parser::peek_directive() const {
  const bool is_directive = token_.kind == Token::Kind::word && token_.text.starts_with(".");
  return is_directive ? token_.text.substr(0, token_.text.find('.', 1)) : "";
}

bool Parser::accept_directive(llvm::StringRef name) {
  if (name.empty() || peek_directive() != name) return false;
  token_.text = token_.text.drop_front(name.size());
  if (token_.text.empty()) next();
  return true;
}

bool Parser::accept_filler() {
  if (!accept(".pragma")) return accept(";");
  while (token_.kind == Token::Kind::string || token_.text == ",") next();
  expect(";");
  return true;
}

Statement Parser::statement() {
  terms_ = 0;
  Statement result{.kind = Statement::Kind::instruction, .line = token_.line};
  if (accept("{")) return {.kind = Statement::Kind::open_scope, .line = result.line};
  if (accept("}")) return {.kind = Statement::Kind::close_scope, .line = result.line};
  if (accept("@")) result.guard = term();
  std::string head = word("an instruction").str();
  if (!result.guard && accept(":")) return {.kind = Statement::Kind::label, .name = head, .line = result.line};
  while (!peek_directive().empty()) head += next();
  const std::size_t name_length = std::min(head.find('.', 1), head.size());
  result.name = head.substr(0, name_length);
  llvm::SmallVector<llvm::StringRef> modifiers;
  llvm::StringRef(head).substr(name_length).split(modifiers, '.', -1, false);
  if (modifiers.size() > max_terms_in_statement) fail("the statement is too long");
  result.modifiers.assign(modifiers.begin(), modifiers.end());
  if (result.name == ".reg") {
    result.kind = Statement::Kind::declaration;
    result.operands = declared_names();
  } else if (result.name.starts_with('.')) {
    throw Error("'" + result.name + "' is not supported", result.line);
  } else if (token_.text != ";" && !at_end()) {
    result.operands = result.name == "call" ? call_operands() : list();
  }
  expect(";");
  return result;
}

std::vector<Operand> Parser::declared_names() {
  std::vector<Operand> names;
  do {
    Operand& name = names.emplace_back(Operand{Operand::Kind::name, word("a name").str()});
    if (!accept("<")) continue;
    name.kind = Operand::Kind::range;
    name.bits = integer("a count");
    expect(">");
  } while (accept(","));
  return names;
}

std::vector<Operand> Parser::list() {
  std::vector<Operand> operands;
  do {
    operands.push_back(expression());
  } while (accept(","));
  return operands;
}

std::vector<Operand> Parser::call_operands() {
  std::vector<Operand> operands;
  do {
    if (operands.size() == max_terms_in_statement) fail("the statement is too long");
    if (!accept("(")) {
      operands.push_back(atom());
    } else {
      operands.push_back(accept(")") ? Operand{Operand::Kind::list} : enclosed(Operand::Kind::list, ")"));
    }
  } while (accept(","));
  return operands;
}

Operand Parser::lone_expression() {
  terms_ = 0;
  return expression();
}

Operand Parser::expression() {
  Operand condition = binary(1);
  if (!accept("?")) return condition;
  Operand when_true = expression();
  expect(":");
  return operation("?", std::move(condition), std::move(when_true), expression());
}

Operand Parser::binary(int lowest) {
  Operand left = term();
  while (precedence(token_) >= lowest) {
    const int level = precedence(token_);
    const llvm::StringRef sign = next();
    left = operation(sign, std::move(left), binary(level + 1));
  }
  return left;
}

Operand Parser::enclosed(Operand::Kind kind, llvm::StringRef close) {
  Operand result{kind};
  result.parts = list();
  expect(close);
  return result;
}

Operand Parser::term() {
  if (++terms_ > max_terms_in_statement) fail("the statement is too long");
  if (accept("{")) return enclosed(Operand::Kind::vector, "}");
  if (accept("[")) return enclosed(Operand::Kind::address, "]");
  if (accept("+")) return term();
  if (accept("(")) {
    Operand inner = expression();
    expect(")");
    return inner;
  }
  for (const llvm::StringRef sign : {"-", "!", "~"}) {
    if (accept(sign)) return operation(sign, term());
  }
  Operand head = atom();
  if (token_.text != "(" && token_.text != "[") return head;
  const llvm::StringRef bracket = next();
  Operand applied = operation(bracket, std::move(head), expression());
  expect(bracket == "(" ? ")" : "]");
  return applied;
}

Operand Parser::atom() {
  if (token_.kind == Token::Kind::number) {
    Operand number = parse_number(token_);
    next();
    return number;
  }
  const auto [name, selector] = word("an operand").split('.');
  return {Operand::Kind::name, name.str(), selector.str()};
}

std::vector<Statement> parse(llvm::StringRef text) {
  Parser parser({text});
  std::vector<Statement> all;
  std::uint64_t registers = 0;
  while (!parser.at_end()) {
    if (parser.accept_filler()) continue;
    Statement& statement = all.emplace_back(parser.statement());
    if (statement.kind == Statement::Kind::declaration) {
      statement.operands = without_ranges(statement.operands, registers);
    }
  }
  return all;
}

}  // namespace cuferry::lowering::ptx
