// Makes each loop branch back when its test is true. ptxas unrolls further, and so overlaps more loads, only in loops
// of that shape; InstCombine prefers to leave on equality. Assumes that no InstCombine follows.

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
