// Which loops may be waiting for another thread.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace cuferry::lowering {

// `polls` are the loop's instructions that may see what another thread does meanwhile. The loop has one latch.
bool may_wait(const llvm::Loop& loop, llvm::ArrayRef<const llvm::Instruction*> polls, const llvm::DominatorTree& tree);

}  // namespace cuferry::lowering
