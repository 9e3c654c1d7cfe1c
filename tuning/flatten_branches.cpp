// flatten-branches: ptxas must assume that a warp diverges at a branch, and guards each later shuffle against it. This
// pass replaces a branch around a few cheap instructions by selections, however many values merge after it; SimplifyCFG
// gives up beyond three. It moves only what LLVM proves safe to run on either side, and never a call or an access, so
// every convergent operation keeps its threads. Branches that carry a loop's pragmas stay.
//
//   if (c) { a += 1; b = a; }   ->   t = a + 1; a = c ? t : a; b = c ? t : b;

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool is_cheap(const Instruction& instruction) {
  return !instruction.mayReadOrWriteMemory() && !instruction.isIntDivRem() && !instruction.getType()->isDoubleTy() &&
         !isa<CallBase, PHINode>(instruction) && instruction.getOpcode() != Instruction::FDiv &&
         instruction.getOpcode() != Instruction::FRem && isSafeToSpeculativelyExecute(&instruction);
}

// The branch at the end of a loop's body holds the loop's pragmas.
bool is_cheap_arm(BasicBlock& block) {
  return block.getSinglePredecessor() && block.getSingleSuccessor() && !block.hasAddressTaken() &&
         !block.getTerminator()->hasMetadata(LLVMContext::MD_loop) &&
         hasNItemsOrLess(block, cost::longest_flattened_arm + 1) && all_of(drop_end(block), is_cheap);
}

// Other paths may reach the merge too, as after an `else if`.
bool flatten_after(BasicBlock& head) {
  auto* branch = dyn_cast<BranchInst>(head.getTerminator());
  if (!branch || !branch->isConditional() || branch->hasMetadata(LLVMContext::MD_loop)) return false;
  const auto past_arm = [](BasicBlock* side) { return is_cheap_arm(*side) ? side->getSingleSuccessor() : side; };
  BasicBlock* merge = past_arm(branch->getSuccessor(0));
  if (merge != past_arm(branch->getSuccessor(1)) || branch->getSuccessor(0) == branch->getSuccessor(1)) return false;
  if (merge == &head || merge->phis().empty() || !hasNItemsOrLess(merge->phis(), cost::most_selections)) return false;
  // A selected pointer could lose its address space, and would keep a local array out of registers.
  if (any_of(merge->phis(), [](const PHINode& phi) { return phi.getType()->isPointerTy(); })) return false;

  const auto last_before_merge = [&](BasicBlock* side) { return side == merge ? &head : side; };
  BasicBlock *if_true = last_before_merge(branch->getSuccessor(0)),
             *if_false = last_before_merge(branch->getSuccessor(1));
  SmallVector<BasicBlock*, 2> arms{if_true, if_false};
  erase(arms, &head);
  // That is the second half of `if (a && b)`, whose two tests ptxas joins into one predicate.
  if (arms.size() == 1 && !merge->hasNPredecessors(2)) return false;
  for (BasicBlock* arm : arms) hoistAllInstructionsInto(&head, branch, arm);
  IRBuilder<> builder(branch);
  for (PHINode& phi : merge->phis()) {
    Value *first = phi.getIncomingValueForBlock(if_true), *second = phi.getIncomingValueForBlock(if_false);
    Value* selected = first == second ? first : builder.CreateSelect(branch->getCondition(), first, second);
    if (arms.size() == 1) phi.removeIncomingValue(&head);
    phi.addIncoming(selected, &head);
  }
  builder.CreateBr(merge);
  branch->eraseFromParent();
  DeleteDeadBlocks(arms);
  return true;
}

}  // namespace

bool flatten_branches(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  // In this order, the arms that are deleted have been visited already.
  for (BasicBlock* block : to_vector(post_order(&function))) changed |= flatten_after(*block);
  return changed;
}

}  // namespace cuferry::tuning
