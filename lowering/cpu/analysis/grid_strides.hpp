// Recognises a loop's counter that grows with the size of the grid. Loops must be in LLVM's simplified form.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace cuferry::lowering::cpu {

// The phi that the index is, or is an extension of.
llvm::PHINode* counter_in(llvm::Value* index);

// What the index grows by in each iteration, or null if it does not stride over the grid.
llvm::Value* stride_of(llvm::Value* value, const llvm::Loop& loop);

}  // namespace cuferry::lowering::cpu
