// predicate-doubles: a selection between doubles is two instructions, and LLVM makes one of each short branch in
// libdevice's sines and cosines. This pass puts the branch back where one side is a single operation, which ptxas then
// runs under a predicate. It takes only a fused multiply-add or a subtraction from zero, so that no product is parted
// from its sum. It assumes that no SimplifyCFG follows.
//
//   y = c ? fma(x, a, b) : x;   ->   y = x; if (c) y = fma(x, a, b);

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

Instruction* lone_operation(Value* side, const SelectInst& selection) {
  using namespace PatternMatch;
  auto* operation = dyn_cast<Instruction>(side);
  if (!operation || !operation->hasOneUse() || operation->getParent() != selection.getParent()) return nullptr;
  Value* negated = nullptr;
  const bool is_negation =
      match(side, m_FSub(m_PosZeroFP(), m_Value(negated))) && !match(negated, m_FMul(m_Value(), m_Value()));
  return is_negation || match(side, m_Intrinsic<Intrinsic::fma>()) ? operation : nullptr;
}

bool predicate(SelectInst& selection) {
  Instruction *if_true = lone_operation(selection.getTrueValue(), selection),
              *if_false = lone_operation(selection.getFalseValue(), selection);
  Instruction* operation = if_true ? if_true : if_false;
  if (!operation) return false;
  BasicBlock* head = selection.getParent();
  IRBuilder<> builder(&selection);
  // A selection may have a poison condition, but a branch may not.
  Value* condition = builder.CreateFreeze(selection.getCondition());
  Instruction* end = SplitBlockAndInsertIfThen(if_true ? condition : builder.CreateNot(condition), &selection, false);
  operation->moveBefore(end->getIterator());
  PHINode* merged = PHINode::Create(selection.getType(), 2, "", selection.getIterator());
  merged->addIncoming(operation, end->getParent());
  merged->addIncoming(if_true ? selection.getFalseValue() : selection.getTrueValue(), head);
  selection.replaceAllUsesWith(merged);
  selection.eraseFromParent();
  return true;
}

}  // namespace

bool predicate_doubles(Function& function, FunctionAnalysisManager&) {
  SmallVector<SelectInst*> selections;
  for (Instruction& instruction : instructions(function)) {
    if (auto* selection = dyn_cast<SelectInst>(&instruction); selection && selection->getType()->isDoubleTy())
      selections.push_back(selection);
  }
  bool changed = false;
  // Last first: each split moves what follows it.
  for (SelectInst* selection : reverse(selections)) changed |= predicate(*selection);
  return changed;
}

}  // namespace cuferry::tuning
