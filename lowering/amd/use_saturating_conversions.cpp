// use-saturating-conversions: the hardware's conversions to 32 bits saturate by themselves, and give 0 for a NaN. This
// pass assumes that only the code generator comes after it, since an optimiser takes a plain conversion to stay in
// range. It leaves plain conversions of all values but constants.
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void use_saturating_conversions(Function& function) {
  for (IntrinsicInst* call : instructions_of<IntrinsicInst>(function)) {
    if (!saturates(*call) || !call->getType()->isIntOrIntVectorTy(32) || isa<Constant>(call->getArgOperand(0)))
      continue;
    IRBuilder<> builder(call);
    const auto operation = call->getIntrinsicID() == Intrinsic::fptosi_sat ? Instruction::FPToSI : Instruction::FPToUI;
    replace_instruction(*call,
                        builder.CreateFreeze(builder.CreateCast(operation, call->getArgOperand(0), call->getType())));
  }
}

}  // namespace cuferry::lowering::amd
