// sum-steps: an iterator that is advanced several times between two uses leaves a chain of 64-bit additions in its
// loop, each waiting for the last. This pass adds up such steps before the loop, where neither changes in it. It leaves
// a constant step, which an access holds as its offset, and a pointer that something else uses on the way.
//
//   for (...) { p += a; p += b; use(p); }   ->   s = a + b; for (...) { p += s; use(p); }

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool is_invariant_step(const GetElementPtrInst* step, const Loop& loop) {
  return step && loop.contains(step) && step->getType()->isPointerTy() && !step->hasAllConstantIndices() &&
         all_of(step->indices(), [&](const Value* index) { return loop.isLoopInvariant(index); });
}

}  // namespace

bool sum_steps(Function& function, FunctionAnalysisManager& analyses) {
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const Loop* loop = loops.getLoopFor(instruction.getParent());
    auto* second = dyn_cast<GetElementPtrInst>(&instruction);
    if (!loop || !is_invariant_step(second, *loop) || !loop->getLoopPredecessor()) continue;
    auto* first = dyn_cast<GetElementPtrInst>(second->getPointerOperand());
    if (!is_invariant_step(first, *loop) || !first->hasOneUse() || first->getParent() != second->getParent()) continue;
    IRBuilder<> builder(loop->getLoopPredecessor()->getTerminator());
    Value* offset = emitGEPOffset(&builder, function.getDataLayout(), first, /*NoAssumptions=*/true);
    offset =
        builder.CreateAdd(offset, emitGEPOffset(&builder, function.getDataLayout(), second, /*NoAssumptions=*/true));
    builder.SetInsertPoint(second);
    second->replaceAllUsesWith(builder.CreatePtrAdd(first->getPointerOperand(), offset));
    second->eraseFromParent();
    first->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
