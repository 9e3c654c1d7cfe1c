// The order in which a warp goes through a function's blocks when its lanes take different ways.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace cuferry::lowering {

// Every edge but a loop's back edge leads forward, and the blocks of a loop lie together, the latch last. The order
// is a walk of a tree in which a block's parent dominates it and is outside every loop that the block is outside.
struct BlockOrder {
  explicit BlockOrder(llvm::Function& function);

  unsigned position_of(const llvm::BasicBlock* block) const { return positions.lookup(block); }

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  std::vector<llvm::BasicBlock*> blocks;
  std::vector<unsigned> parents;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions;
};

}  // namespace cuferry::lowering
