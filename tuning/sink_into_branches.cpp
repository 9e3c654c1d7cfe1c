// sink-into-branches: moves arithmetic that only one side of a branch needs to that side, where other threads skip it.
// It stands in for the sinking of InstCombine and of the back end, which also move work to blocks that every thread
// reaches. It moves only what depends on its operands alone and is not convergent, and so assumes that pin-assembly has
// run. Everything stays in its own loop.
//
//   q = a / b; if (c) *p = q;   ->   if (c) *p = a / b;

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool is_movable(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return !instruction.isTerminator() && !isa<PHINode, AllocaInst>(instruction) && !instruction.use_empty() &&
         !instruction.mayReadFromMemory() && !instruction.mayHaveSideEffects() && !(call && call->isConvergent());
}

// How many registers stay in use for longer if `value`, and all that only it needs, is computed later.
unsigned held_registers(const Value* value, const BasicBlock* block, int depth) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return 0;
  if (depth == 0 || instruction->getParent() != block || !instruction->hasOneUser() || !is_movable(*instruction))
    return 1;
  unsigned held = 0;
  for (const Value* operand : instruction->operands()) held += held_registers(operand, block, depth - 1);
  return held;
}

class Sinker {
 public:
  Sinker(Function& function, FunctionAnalysisManager& analyses)
      : dominators_(analyses.getResult<DominatorTreeAnalysis>(function)),
        post_dominators_(analyses.getResult<PostDominatorTreeAnalysis>(function)),
        loops_(analyses.getResult<LoopAnalysis>(function)) {}

  // The first side of a branch on the way to the uses, in the same loop.
  BasicBlock* destination(Instruction& instruction) const {
    BasicBlock *home = instruction.getParent(), *needed = first_need(instruction);
    if (!needed || needed == home) return nullptr;
    BasicBlock* side = nullptr;
    int distance = 0;
    for (const DomTreeNode* node = dominators_.getNode(needed); node->getBlock() != home; node = node->getIDom()) {
      if (++distance > cost::longest_way_to_sink) return nullptr;
      BasicBlock* block = node->getBlock();
      const BasicBlock* branch = block->getSinglePredecessor();
      if (branch && succ_size(branch) > 1 && loops_.getLoopFor(block) == loops_.getLoopFor(home) &&
          !post_dominators_.dominates(block, home)) {
        side = block;
      }
    }
    if (!side || side->getSinglePredecessor() == home) return side;
    // Past other work, the operands must not need more registers than the result did.
    unsigned held = 0;
    for (const Value* operand : instruction.operands())
      held += held_registers(operand, home, cost::deepest_sunk_operand);
    return held <= 1 ? side : nullptr;
  }

 private:
  BasicBlock* first_need(Instruction& instruction) const {
    BasicBlock* needed = nullptr;
    for (const Use& use : instruction.uses()) {
      auto* phi = dyn_cast<PHINode>(use.getUser());
      BasicBlock* block = phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
      if (!dominators_.isReachableFromEntry(block)) return nullptr;
      needed = needed ? dominators_.findNearestCommonDominator(needed, block) : block;
    }
    return needed;
  }

  const DominatorTree& dominators_;
  const PostDominatorTree& post_dominators_;
  const LoopInfo& loops_;
};

}  // namespace

bool sink_into_branches(Function& function, FunctionAnalysisManager& analyses) {
  const Sinker sinker(function, analyses);
  bool changed = false;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& instruction : make_early_inc_range(reverse(*block))) {
      BasicBlock* side = is_movable(instruction) ? sinker.destination(instruction) : nullptr;
      if (!side) continue;
      instruction.moveBefore(side->getFirstInsertionPt());
      changed = true;
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
