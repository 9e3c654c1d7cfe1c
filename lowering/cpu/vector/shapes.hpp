// How a value differs from lane to lane.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>

namespace llvm {
class Instruction;
class PHINode;
class Value;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// A linear value is base + lane * stride in the active lanes, with the wrapping of its type. If it is not exact, that
// holds only when a guard says so at run time: i / width is the same in all lanes unless they straddle a row.
struct Shape {
  enum Kind : std::uint8_t { unknown, linear, varying };

  Kind kind = unknown;
  bool exact = true;
  std::uint8_t zero_bits = 0;  // at the low end of the base; kept only where the stride is not 0
  std::int64_t stride = 0;

  bool is_linear() const { return kind == linear; }
  bool is_uniform() const { return kind == linear && exact && stride == 0; }
  bool operator==(const Shape&) const = default;
};

// What must hold, beyond the guards of its operands, for an instruction's result to be linear.
enum class Guard : std::uint8_t {
  none,
  window,    // the lanes of operand 0 do not carry out of its low `bits` bits
  no_wrap,   // operand 0 does not wrap before it is extended
  quotient,  // all lanes have the same quotient
  compare,   // all lanes compare alike
  choice,    // a select, minimum or maximum takes operand `bits` in all lanes
  reload,    // a load from an address that is the same in all lanes
};

struct Rule {
  Shape shape;
  Guard guard = Guard::none;
  unsigned bits = 0;
};

class Shapes {
 public:
  explicit Shapes(unsigned width) : width_(width) {}

  unsigned width() const { return width_; }
  Shape of(const llvm::Value* value) const;

  // What follows from the present shapes of the operands. Not for phis.
  Rule rule_for(const llvm::Instruction& instruction) const;

  // Shapes only ever lose precision. At a join, lanes come by different edges. Returns whether the shape changed.
  bool update(const llvm::Instruction& instruction, bool at_join);

 private:
  unsigned width_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
};

// zext nneg is a sign extension too.
bool extends_sign(const llvm::Instruction& cast);

}  // namespace cuferry::lowering::cpu
