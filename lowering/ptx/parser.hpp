// The grammar of statements and operands, on which that of modules builds.
#pragma once

#include "lowering/ptx/lexer.hpp"
#include "lowering/ptx/syntax.hpp"

namespace cuferry::lowering::ptx {

class Parser {
 public:
  explicit Parser(Source source) : lexer_(source), token_(lexer_.next()) {}

  const Token& peek() const { return token_; }
  bool at_end() const { return token_.kind == Token::Kind::end; }
  llvm::StringRef next();
  bool accept(llvm::StringRef text);
  void expect(llvm::StringRef text);
  [[noreturn]] void expected(const llvm::Twine& what) const;
  [[noreturn]] void fail(const llvm::Twine& message) const { throw Error(message, token_.line); }
  llvm::StringRef word(const char* what);
  std::uint64_t integer(const char* what);

  // Directives may follow each other without a blank, as in `.param.u64`. This is empty if none is next.
  llvm::StringRef peek_directive() const;
  bool accept_directive(llvm::StringRef name);

  // Takes an empty statement or a `.pragma`, neither of which changes a result.
  bool accept_filler();
  Statement statement();
  // A name with a count, `r<4>`, has that count in `bits` and is of kind `range`.
  std::vector<Operand> declared_names();
  // An expression that stands outside a statement.
  Operand lone_expression();

 private:
  std::vector<Operand> list();
  std::vector<Operand> call_operands();
  Operand expression();
  Operand binary(int lowest);
  Operand enclosed(Operand::Kind kind, llvm::StringRef close);
  Operand term();
  Operand atom();

  Lexer lexer_;
  Token token_;
  unsigned terms_ = 0;
};

}  // namespace cuferry::lowering::ptx
