// widen-narrow-conversions: nvcc converts a float to a narrow integer by saturating to 32 bits and keeping the low
// ones, so (unsigned char)300.0f is 44. This pass assumes that clang wrote conversions as saturating intrinsics, and
// leaves none that is narrower than 32 bits.
//
//   call i8 @llvm.fptoui.sat(float %x)   ->   trunc (call i32 @llvm.fptoui.sat(float %x)) to i8
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void widen_narrow_conversions(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    const llvm::Intrinsic::ID id = function.getIntrinsicID();
    llvm::Type* type = function.getReturnType();
    if ((id != llvm::Intrinsic::fptosi_sat && id != llvm::Intrinsic::fptoui_sat) || type->getScalarSizeInBits() >= 32)
      continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      llvm::IRBuilder<> builder(call);
      llvm::Value* wide = builder.CreateIntrinsic(type->getWithNewBitWidth(32), id, {call->getArgOperand(0)});
      call->replaceAllUsesWith(builder.CreateTrunc(wide, type));
      call->eraseFromParent();
    }
    function.eraseFromParent();
  }
}

}  // namespace cuferry::dialect
