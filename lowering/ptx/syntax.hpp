// PTX as written: statements and their operands, with no meaning attached yet.
#pragma once

#include <llvm/ADT/Twine.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cuferry::lowering::ptx {

// PTX that is malformed, or that cannot be translated.
class Error : public std::runtime_error {
 public:
  explicit Error(const llvm::Twine& message, unsigned line = 0) : std::runtime_error(message.str()), line_(line) {}
  unsigned line() const { return line_; }  // 0 if it is not known

 private:
  unsigned line_;
};

struct Operand {
  enum class Kind {
    name,       // a register, label or variable; the asm statement's own operands are %0, %1, ...
    integer,    //
    float32,    // 0f3F800000
    float64,    // 0d3FF0000000000000 or 1.0
    operation,  // `text` applied to `parts`. A pair of destinations, `d|p`, looks the same.
                // So do `a[i]` and `generic(a)`, whose text is the opening bracket.
    vector,     // {a, b}
    address,    // [a]
    list,       // (a, b), in a call
    range,      // r<4>, in a declaration; `bits` is the count
  };
  Kind kind;
  std::string text;
  std::string selector;  // what follows the dot in %tid.x or r.b0
  std::uint64_t bits = 0;
  std::vector<Operand> parts;

  bool is(llvm::StringRef operation, std::size_t arity) const {
    return kind == Kind::operation && text == operation && parts.size() == arity;
  }
};

struct Statement {
  enum class Kind { instruction, declaration, label, open_scope, close_scope, directive };
  Kind kind;
  std::string name;  // the opcode or the label
  std::vector<std::string> modifiers;
  std::optional<Operand> guard;
  std::vector<Operand> operands;  // of a declaration: the names
  unsigned line = 0;
};

// Reads an asm statement, whose braces need not balance, as a scope may span several. It leaves no range or directive.
std::vector<Statement> parse(llvm::StringRef text);

}  // namespace cuferry::lowering::ptx
