// expand-conversions: a GPU's conversions to integers saturate, and give a fixed result for a NaN. This pass assumes
// that clang wrote them as saturating intrinsics. It leaves a plain conversion and selects, which also vectorise, in
// place of each scalar one of up to 64 bits.
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void expand_conversions(Function& function) {
  for (IntrinsicInst* call : instructions_of<IntrinsicInst>(function)) {
    const bool is_signed = call->getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!is_signed && call->getIntrinsicID() != Intrinsic::fptoui_sat) continue;
    Type* type = call->getType();
    const unsigned width = type->getScalarSizeInBits();
    if (type->isVectorTy() || width > 64) continue;
    IRBuilder<> builder(call);
    Value* x = call->getArgOperand(0);
    if (x->getType()->is16bitFPTy()) x = builder.CreateFPExt(x, builder.getFloatTy());
    const double limit = std::ldexp(1.0, width - is_signed);
    const APInt lowest = is_signed ? APInt::getSignedMinValue(width) : APInt::getZero(width);
    // PTX's cvt gives 0 for a NaN only if neither type has 64 bits.
    const bool is_wide = width == 64 || x->getType()->isDoubleTy();
    const APInt for_nan = is_wide ? APInt::getSignMask(width) : APInt::getZero(width);

    Value* result = is_signed ? builder.CreateFPToSI(x, type) : builder.CreateFPToUI(x, type);
    const auto choose = [&](CmpInst::Predicate test, double bound, const APInt& value) {
      Value* applies = builder.CreateFCmp(test, x, ConstantFP::get(x->getType(), bound));
      result = builder.CreateSelect(applies, builder.getInt(value), result);
    };
    choose(CmpInst::FCMP_ULT, is_signed ? -limit : 0.0, lowest);
    choose(CmpInst::FCMP_OGE, limit, ~lowest);
    if (for_nan != lowest) choose(CmpInst::FCMP_UNO, 0.0, for_nan);
    replace_instruction(*call, result);
  }
}

}  // namespace cuferry::lowering::cpu
