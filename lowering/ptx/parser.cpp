// The grammar of the PTX that can stand inside a function.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/ADT/bit.h>

#include "lowering/ptx/lexer.hpp"
#include "lowering/ptx/syntax.hpp"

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

Operand parse_number(const llvm::StringRef text) {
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
  if (!valid) throw Error("'" + text + "' is not a number");
  return number;
}

template <class... Parts>
Operand operation(llvm::StringRef text, Parts... parts) {
  Operand result{Operand::Kind::operation, text.str()};
  (result.parts.push_back(std::move(parts)), ...);
  return result;
}

class Parser {
 public:
  explicit Parser(llvm::StringRef text) : tokens_(tokenize(text)) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (peek().kind != Token::Kind::end) {
      terms_ = 0;
      if (accept(".pragma")) {
        while (peek().kind == Token::Kind::string || peek().text == ",") next();
        expect(";");
      } else if (!accept(";")) {
        all.push_back(statement());
      }
    }
    return all;
  }

 private:
  const Token& peek() const { return tokens_[position_]; }
  llvm::StringRef next() { return tokens_[position_++].text; }

  bool accept(llvm::StringRef text) {
    if (peek().text != text) return false;
    next();
    return true;
  }

  [[noreturn]] void expected(const llvm::Twine& what) const {
    if (peek().kind == Token::Kind::end) throw Error("expected " + what + " at the end");
    throw Error("expected " + what + " before '" + peek().text + "'");
  }

  void expect(llvm::StringRef text) {
    if (!accept(text)) expected("'" + text + "'");
  }

  llvm::StringRef word(const char* what) {
    if (peek().kind != Token::Kind::word) expected(what);
    return next();
  }

  Statement statement() {
    if (accept("{")) return {Statement::Kind::open_scope};
    if (accept("}")) return {Statement::Kind::close_scope};
    Statement result{Statement::Kind::instruction};
    if (accept("@")) result.guard = term();
    std::string head = word("an instruction").str();
    if (!result.guard && accept(":")) return {Statement::Kind::label, head};
    while (peek().kind == Token::Kind::word && peek().text.starts_with(".")) head += next();
    const std::size_t name_length = std::min(head.find('.', 1), head.size());
    result.name = head.substr(0, name_length);
    llvm::SmallVector<llvm::StringRef> modifiers;
    llvm::StringRef(head).substr(name_length).split(modifiers, '.', -1, false);
    result.modifiers.assign(modifiers.begin(), modifiers.end());
    if (result.name == ".reg") {
      result.kind = Statement::Kind::declaration;
      result.operands = declared_names();
    } else if (result.name.starts_with('.') || result.name == "call") {
      throw Error("'" + result.name + "' is not supported");
    } else if (peek().text != ";" && peek().kind != Token::Kind::end) {
      result.operands = list();
    }
    expect(";");
    return result;
  }

  std::vector<Operand> declared_names() {
    std::vector<Operand> names;
    do {
      const std::string name = word("a register's name").str();
      if (!accept("<")) {
        names.push_back({Operand::Kind::name, name});
        continue;
      }
      unsigned count = 0;
      if (!llvm::to_integer(peek().text, count)) expected("a number of registers");
      if (count > max_registers_in_ranges - registers_) throw Error("too many registers are declared");
      registers_ += count;
      next();
      expect(">");
      for (unsigned i = 0; i < count; ++i) names.push_back({Operand::Kind::name, name + std::to_string(i)});
    } while (accept(","));
    return names;
  }

  std::vector<Operand> list() {
    std::vector<Operand> operands;
    do {
      operands.push_back(expression());
    } while (accept(","));
    return operands;
  }

  Operand expression() {
    Operand condition = binary(1);
    if (!accept("?")) return condition;
    Operand when_true = expression();
    expect(":");
    return operation("?", std::move(condition), std::move(when_true), expression());
  }

  Operand binary(int lowest) {
    Operand left = term();
    while (precedence(peek()) >= lowest) {
      const int level = precedence(peek());
      const llvm::StringRef sign = next();
      left = operation(sign, std::move(left), binary(level + 1));
    }
    return left;
  }

  Operand enclosed(Operand::Kind kind, llvm::StringRef close) {
    Operand result{kind};
    result.parts = list();
    expect(close);
    return result;
  }

  Operand term() {
    if (++terms_ > max_terms_in_statement) throw Error("the statement is too long");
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
    if (peek().kind == Token::Kind::number) return parse_number(next());
    const auto [name, selector] = word("an operand").split('.');
    return {Operand::Kind::name, name.str(), selector.str()};
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  unsigned terms_ = 0;
  unsigned registers_ = 0;
};

}  // namespace

std::vector<Statement> parse(llvm::StringRef text) { return Parser(text).statements(); }

}  // namespace cuferry::lowering::ptx
