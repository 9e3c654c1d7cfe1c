// Moves arithmetic that only one side of a branch needs to that side, where other threads skip it. It stands in for
// the sinking of InstCombine and of the back end, which also move work to blocks that every thread reaches.

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool is_movable(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return !instruction.isTerminator() && !isa<PHINode, AllocaInst>(instruction) && !instruction.use_empty() &&
         !instruction.mayReadFromMemory() && !instruction.mayHaveSideEffects() && !(call && call->isConvergent());
}

}  // namespace

bool sink_into_branches(Function& function, FunctionAnalysisManager& analyses) {
  const auto& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  const auto& loops = analyses.getResult<LoopAnalysis>(function);
  bool changed = false;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    if (succ_size(block) != 2) continue;
    for (BasicBlock* side : successors(block)) {
      if (side->getSinglePredecessor() != block || loops.getLoopFor(side) != loops.getLoopFor(block)) continue;
      const auto is_on_side = [&](const Use& use) {
        const auto* phi = dyn_cast<PHINode>(use.getUser());
        return dominators.dominates(side,
                                    phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
      };
      for (Instruction& instruction : make_early_inc_range(reverse(*block))) {
        if (!is_movable(instruction) || !all_of(instruction.uses(), is_on_side)) continue;
        instruction.moveBefore(side->getFirstInsertionPt());
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
