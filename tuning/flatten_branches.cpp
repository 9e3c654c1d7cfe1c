// flatten-branches: ptxas must assume that a warp diverges at a branch, and guards each later shuffle against it. This
// pass replaces a branch or a small switch around a few cheap instructions by selections, however many values merge
// after it; SimplifyCFG gives up beyond three. It moves only what LLVM proves safe to run on either side, and never a
// call or an access, so every convergent operation keeps its threads. Branches that carry a loop's pragmas stay.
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

bool can_select_in(const BasicBlock& merge, const BasicBlock& head) {
  if (&merge == &head || merge.phis().empty() || !hasNItemsOrLess(merge.phis(), cost::most_selections)) return false;
  // A selected pointer could lose its address space, and would keep a local array out of registers.
  return none_of(merge.phis(), [](const PHINode& phi) { return phi.getType()->isPointerTy(); });
}

// Other paths may reach the merge too, as after an `else if`.
bool flatten_after(BasicBlock& head) {
  auto* branch = dyn_cast<BranchInst>(head.getTerminator());
  if (!branch || !branch->isConditional() || branch->hasMetadata(LLVMContext::MD_loop)) return false;
  const auto past_arm = [](BasicBlock* side) { return is_cheap_arm(*side) ? side->getSingleSuccessor() : side; };
  BasicBlock* merge = past_arm(branch->getSuccessor(0));
  if (merge != past_arm(branch->getSuccessor(1)) || branch->getSuccessor(0) == branch->getSuccessor(1)) return false;
  if (!can_select_in(*merge, head)) return false;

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

// SimplifyCFG makes a switch of `if (x == 1) ... else if (x == 2) ...`.
bool flatten_switch(BasicBlock& head) {
  auto* choice = dyn_cast<SwitchInst>(head.getTerminator());
  if (!choice || choice->getNumCases() > cost::most_flattened_cases || choice->hasMetadata(LLVMContext::MD_loop))
    return false;
  const auto past_arm = [](BasicBlock* side) { return is_cheap_arm(*side) ? side->getSingleSuccessor() : side; };
  BasicBlock* merge = past_arm(choice->getDefaultDest());
  if (!all_equal(map_range(successors(&head), past_arm)) || !can_select_in(*merge, head)) return false;

  SmallVector<BasicBlock*> arms(successors(&head));
  const size_t direct_edges = count(arms, merge);
  erase(arms, merge);
  for (BasicBlock* arm : arms) hoistAllInstructionsInto(&head, choice, arm);
  IRBuilder<> builder(choice);
  for (PHINode& phi : merge->phis()) {
    const auto from = [&](BasicBlock* side) { return phi.getIncomingValueForBlock(side == merge ? &head : side); };
    Value *usual = from(choice->getDefaultDest()), *selected = usual;
    for (const auto& option : choice->cases()) {
      Value* value = from(option.getCaseSuccessor());
      if (value == usual) continue;
      selected =
          builder.CreateSelect(builder.CreateICmpEQ(choice->getCondition(), option.getCaseValue()), value, selected);
    }
    for (size_t i = 0; i < direct_edges; ++i) phi.removeIncomingValue(&head, /*DeletePHIIfEmpty=*/false);
    phi.addIncoming(selected, &head);
  }
  builder.CreateBr(merge);
  choice->eraseFromParent();
  DeleteDeadBlocks(arms);
  return true;
}

}  // namespace

bool flatten_branches(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  // In this order, the arms that are deleted have been visited already.
  for (BasicBlock* block : to_vector(post_order(&function))) changed |= flatten_after(*block) || flatten_switch(*block);
  return changed;
}

}  // namespace cuferry::tuning
