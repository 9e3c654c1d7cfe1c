// What is known at compile time of the differences between lanes. Shapes know only base + lane * stride; this also
// knows lane % 4 * 16, and lane / 16 * pitch, which is two unknown bases.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>

namespace llvm {
class BasicBlock;
class Constant;
class Instruction;
class Value;
}  // namespace llvm

namespace cuferry::lowering::cpu {

class Plan;

// A value in one active lane, with the wrapping of its type. A symbol is an unknown number, which is the same in every
// lane and every value that has it at one place in the code. Symbol 0 is zero.
struct Term {
  unsigned symbol = 0;
  std::int64_t offset = 0;

  bool operator==(const Term&) const = default;
};

struct Pattern {
  llvm::SmallVector<Term, 0> terms;  // one for each lane

  // The terms hold only if all of these do at run time.
  llvm::SmallVector<llvm::Instruction*, 2> linear;     // has its guarded shape
  llvm::SmallVector<llvm::Instruction*, 2> unwrapped;  // an extension that does not wrap, or a division of no negative
  bool needs_whole_rows = false;                       // blockDim.x is a multiple of the gang's width

  unsigned run = 1;  // whatever the guards say, the value is the same in aligned runs of so many lanes

  bool is_guarded() const { return needs_whole_rows || !linear.empty() || !unwrapped.empty(); }
  bool operator==(const Pattern&) const = default;
};

// A guard against wrapping is for offsets that are small beside their type.
bool may_be_guarded(Term term, unsigned bits);

// The length of the aligned runs of equal terms, which is a power of two.
unsigned run_of(llvm::ArrayRef<Term> terms);

// A vector whose runs of lanes are equal is kept with one element for each run. They are in such an order that no
// element leaves its half of a 32-byte register when a vector of words is spread again, which is several times quicker.
class Runs {
 public:
  // The runs are shortened to what gains.
  Runs(unsigned width, unsigned run);

  unsigned run() const { return run_; }
  unsigned count() const { return width_ / run_; }
  unsigned position_of(unsigned lane) const;

  // The shuffle that gives a vector in this form from one in the other. The value must repeat as both say.
  llvm::SmallVector<int, 32> shuffle_from(const Runs& other) const;

 private:
  unsigned width_, run_;
};

class LaneOffsets {
 public:
  explicit LaneOffsets(const Plan& plan);

  // Null unless an address or a branch depends on the value.
  const Pattern* of(const llvm::Value* value) const;

  // The vector of a value that depends on nothing but the lane, or null.
  llvm::Constant* constant(const llvm::Value* value) const;

  // The lanes that no branch on such a value keeps from the block, or from the edge.
  std::uint64_t possible_lanes(const llvm::BasicBlock& block) const { return possible_.lookup(&block); }
  std::uint64_t possible_lanes(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const;

  // The possible lanes of the edge, if they can take it only once and have no other way to its end.
  std::optional<std::uint64_t> own_lanes(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const;

 private:
  const Plan& plan_;
  llvm::DenseMap<const llvm::Value*, Pattern> patterns_;
  llvm::DenseMap<const llvm::BasicBlock*, std::uint64_t> possible_;
};

}  // namespace cuferry::lowering::cpu
