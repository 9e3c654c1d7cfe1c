// fuse-signs: InstCombine turns a multiplication by a sign, as in a butterfly, into a selection for each value. This
// pass selects the sign once, and fuses it with the addition. A product with 1 or -1 is exact, so the sum rounds as
// before, also under --fmad=false. It assumes that no InstCombine follows, and leaves a condition that has one use.
//
//   y + (c ? x : -x)   ->   fma(c ? 1 : -1, x, y)

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool fuse_signs(Function& function, FunctionAnalysisManager&) {
  using namespace PatternMatch;
  bool changed = false;
  for (Instruction& sum : make_early_inc_range(instructions(function))) {
    Value *condition = nullptr, *if_true = nullptr, *if_false = nullptr, *addend = nullptr;
    const auto choice = m_OneUse(m_Select(m_Value(condition), m_Value(if_true), m_Value(if_false)));
    if (!match(&sum, m_c_FAdd(choice, m_Value(addend))) || condition->hasOneUse()) continue;
    if (!sum.getType()->isFloatTy() && !sum.getType()->isDoubleTy()) continue;
    const bool keeps_if_true = match(if_false, m_FNeg(m_Specific(if_true)));
    if (!keeps_if_true && !match(if_true, m_FNeg(m_Specific(if_false)))) continue;

    IRBuilder<> builder(&sum);
    Value* sign = builder.CreateSelect(condition, ConstantFP::get(sum.getType(), keeps_if_true ? 1 : -1),
                                       ConstantFP::get(sum.getType(), keeps_if_true ? -1 : 1));
    sum.replaceAllUsesWith(builder.CreateFMA(sign, keeps_if_true ? if_true : if_false, addend, &sum));
    sum.eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
