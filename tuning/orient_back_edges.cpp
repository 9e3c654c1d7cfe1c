// orient-back-edges: ptxas unrolls further, and so overlaps more loads, only in loops that branch back when their test
// is true, and InstCombine prefers to leave on equality. This pass inverts such a test of integers, together with its
// branch. It assumes that no InstCombine follows, and leaves other users of the test their own.
//
//   br (icmp eq %i, %n), label %exit, label %loop   ->   br (icmp ne %i, %n), label %loop, label %exit

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool orient_back_edges(Function& function, FunctionAnalysisManager& analyses) {
  bool changed = false;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    ICmpInst* test = loop->getLatchCmpInst();
    if (!test) continue;
    auto* branch = cast<BranchInst>(loop->getLoopLatch()->getTerminator());
    if (branch->getSuccessor(0) == loop->getHeader()) continue;
    branch->setCondition(
        IRBuilder<>(branch).CreateICmp(test->getInversePredicate(), test->getOperand(0), test->getOperand(1)));
    branch->swapSuccessors();
    if (test->use_empty()) test->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
