// Replaces a branch around a few cheap instructions by selections, however many values merge after it; SimplifyCFG
// gives up beyond three. ptxas must assume that a warp diverges at a branch, and guards each later shuffle against it.

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

constexpr size_t longest_arm = 4;
constexpr size_t most_selections = 32;

bool is_cheap(const Instruction& instruction) {
  return !instruction.mayReadOrWriteMemory() && !instruction.isIntDivRem() && !instruction.getType()->isDoubleTy() &&
         !isa<CallBase, PHINode>(instruction) && instruction.getOpcode() != Instruction::FDiv &&
         instruction.getOpcode() != Instruction::FRem && isSafeToSpeculativelyExecute(&instruction);
}

bool is_cheap_arm(BasicBlock& block) {
  return block.getSinglePredecessor() && block.getSingleSuccessor() && !block.hasAddressTaken() &&
         hasNItemsOrLess(block, longest_arm + 1) && all_of(drop_end(block), is_cheap);
}

bool flatten_before(BasicBlock& merge) {
  BasicBlock *if_true = nullptr, *if_false = nullptr;
  if (merge.phis().empty() || !hasNItemsOrLess(merge.phis(), most_selections)) return false;
  BranchInst* branch = GetIfCondition(&merge, if_true, if_false);
  if (!branch || branch->getParent() == &merge) return false;
  BasicBlock* head = branch->getParent();
  SmallVector<BasicBlock*, 2> arms{if_true, if_false};
  erase(arms, head);
  if (!all_of(arms, [](BasicBlock* arm) { return is_cheap_arm(*arm); })) return false;
  // A selected pointer could lose its address space, and would keep a local array out of registers.
  if (any_of(merge.phis(), [](const PHINode& phi) { return phi.getType()->isPointerTy(); })) return false;

  for (BasicBlock* arm : arms) hoistAllInstructionsInto(head, branch, arm);
  IRBuilder<> builder(branch);
  for (PHINode& phi : make_early_inc_range(merge.phis())) {
    phi.replaceAllUsesWith(builder.CreateSelect(branch->getCondition(), phi.getIncomingValueForBlock(if_true),
                                                phi.getIncomingValueForBlock(if_false)));
    phi.eraseFromParent();
  }
  builder.CreateBr(&merge);
  branch->eraseFromParent();
  DeleteDeadBlocks(arms);
  return true;
}

}  // namespace

bool flatten_branches(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  // In this order, the arms that are deleted have been visited already.
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) changed |= flatten_before(*block);
  return changed;
}

}  // namespace cuferry::tuning
