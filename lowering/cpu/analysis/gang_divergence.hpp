// What may differ between the gangs of a block, in the code of a gang.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/PostDominators.h>

namespace cuferry::lowering::cpu {

class GangDivergence {
 public:
  // The function has one return, and no primitives.
  explicit GangDivergence(llvm::Function& function);

  bool is_uniform(const llvm::Instruction& value) const { return !varying_.contains(&value); }

  // Whether all gangs run the block, and equally often.
  bool is_uniform(const llvm::BasicBlock& block) const { return !divergent_.contains(&block); }

  // Whether the branch that ends `fork` decides if, or how often, a block that passes the test runs.
  bool controls(const llvm::BasicBlock& fork, llvm::function_ref<bool(const llvm::BasicBlock&)> test) const;

 private:
  const llvm::BasicBlock* join_of(const llvm::BasicBlock& fork) const;
  void mark(const llvm::Instruction& value);
  void diverge_at(const llvm::BasicBlock& fork);

  llvm::PostDominatorTree post_dominators_;
  llvm::DenseSet<const llvm::Instruction*> varying_;
  llvm::DenseSet<const llvm::BasicBlock*> divergent_;
  llvm::SmallVector<const llvm::Instruction*> work_;
};

}  // namespace cuferry::lowering::cpu
