// convert-nans: a conversion of a NaN to an integer gives the lowest number on NVIDIA's GPUs if either type has 64
// bits. This pass assumes that conversions are saturating intrinsics, which give 0, and leaves a select after those.
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void convert_nans(Function& function) {
  for (IntrinsicInst* call : instructions_of<IntrinsicInst>(function)) {
    if (!saturates(*call) || call->getType()->isVectorTy()) continue;
    Value* x = call->getArgOperand(0);
    const unsigned width = call->getType()->getIntegerBitWidth();
    // PTX's cvt gives 0 for a NaN only if neither type has 64 bits.
    if (width != 64 && (width > 64 || !x->getType()->isDoubleTy())) continue;
    IRBuilder<> builder(call);
    Value* is_nan = builder.CreateFCmpUNO(x, x);
    replace_instruction(
        *call, builder.CreateSelect(is_nan, builder.getInt(APInt::getSignMask(width)), builder.Insert(call->clone())));
  }
}

}  // namespace cuferry::lowering::amd
