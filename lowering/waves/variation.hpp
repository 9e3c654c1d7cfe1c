// How each value of a function differs between the threads of a wave.
//
// This is an estimate, for finding hazards, and no proof. It takes a block for one row of threads that fills whole
// waves, lets no index wrap, and takes two reads of one address for the same value.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace llvm {
class AllocaInst;
class BasicBlock;
class CallInst;
class DominatorTree;
class Function;
class ICmpInst;
class Instruction;
class Loop;
class LoopInfo;
class PHINode;
class Value;
}  // namespace llvm

namespace cuferry::lowering::waves {

struct Widths {
  unsigned warp = 32;
  unsigned wave = 64;
};

constexpr unsigned block_threads = 1024;

// The bits of the lane's index on which something depends: 1 for `lane % 2`, and 32 for `threadIdx.x / 32`.
struct LaneBits {
  unsigned possible = 0;
  // Those of them that the code shows. `threadIdx.x / width` has none, since the width may be a whole wave.
  unsigned evident = 0;

  LaneBits operator|(LaneBits other) const { return {possible | other.possible, evident | other.evident}; }
  LaneBits operator&(unsigned bits) const { return {possible & bits, evident & bits}; }
  bool operator==(const LaneBits&) const = default;
};

// An affine value is an unknown number plus an offset for each thread. Of any other, only its lanes are known.
struct Variation {
  using Offsets = std::vector<std::int64_t>;
  static constexpr unsigned no_unknown = 64;

  // Null unless the value is affine. One element stands for all threads.
  std::shared_ptr<const Offsets> offsets;
  // An arbitrary sample of the unknown part, so that equal expressions can be recognised.
  std::uint64_t symbol = 0;
  unsigned zero_bits = 0;  // at the low end of the unknown part
  LaneBits of_unknown, of_offsets;
  bool is_data = false;  // It comes from memory, so arithmetic does not make its lanes alike.
  // It comes from a shuffle. A reduction gives all lanes one result, though every step of it differs.
  bool is_exchanged = false;

  bool is_exact() const { return offsets && zero_bits == no_unknown; }
  std::int64_t offset(unsigned thread) const { return (*offsets)[offsets->size() == 1 ? 0 : thread]; }
  LaneBits lanes() const;
  // The same for two values that are computed alike.
  std::uint64_t name() const;
};

// An atomic that leaves memory as it was, such as atomicAdd(p, 0).
bool only_reads(const llvm::Instruction& atomic);

// Whether the value is the same in each iteration, if the loop writes none of the plain memory that it comes from.
// `fixed` are taken to be so.
bool is_invariant(const llvm::Value* value, const llvm::Loop& loop, llvm::ArrayRef<const llvm::Value*> fixed = {});

class Variations {
 public:
  // The function's loops are in simplified and LCSSA form, and it has no switch.
  Variations(llvm::Function& function, const llvm::DominatorTree& tree, const llvm::LoopInfo& loops, Widths widths);

  Variation of(const llvm::Value* value) const;

  // The conditions of the branches that choose among the phi's values.
  llvm::ArrayRef<const llvm::Value*> choosers(const llvm::PHINode& phi) const;

 private:
  void find_choosers(const llvm::BasicBlock& join, const llvm::DominatorTree& tree);

  Variation affine(Variation unknown, Variation::Offsets offsets) const;
  Variation sum(const Variation& left, const Variation& right, std::int64_t factor) const;
  Variation opaque(const llvm::Instruction& instruction) const;
  Variation evaluate(const llvm::Instruction& instruction) const;
  Variation evaluate_phi(const llvm::PHINode& phi) const;
  Variation evaluate_call(const llvm::CallInst& call) const;
  Variation evaluate_read(const llvm::Instruction& read) const;
  Variation evaluate_address(const llvm::Instruction& instruction) const;
  Variation evaluate_comparison(const llvm::ICmpInst& comparison) const;
  Variation evaluate_arithmetic(const llvm::Instruction& instruction) const;

  const llvm::Function& function_;
  const llvm::LoopInfo& loops_;
  const Widths widths_;
  llvm::DenseMap<const llvm::Value*, Variation> values_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<const llvm::Value*, 2>> choosers_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Instruction*, 2>> private_writes_;
};

}  // namespace cuferry::lowering::waves
