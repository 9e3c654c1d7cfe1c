// These hold both before and after the module becomes AMD's.
#include "lowering/amd/support.hpp"

#include <llvm/IR/Module.h>

namespace cuferry::lowering::amd {

using namespace llvm;

bool is_kernel(const Function& function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel ||
         function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

void always_inline(Function& function) {
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

SmallVector<CallInst*> calls_of(Module& module, Primitive primitive) {
  SmallVector<CallInst*> calls;
  Function* function = declare(module, primitive);
  for (User* user : function->users()) {
    if (auto* call = dyn_cast<CallInst>(user)) calls.push_back(call);
  }
  if (function->use_empty()) function->eraseFromParent();
  return calls;
}

bool saturates(const IntrinsicInst& call) {
  return call.getIntrinsicID() == Intrinsic::fptosi_sat || call.getIntrinsicID() == Intrinsic::fptoui_sat;
}

Value* call_intrinsic(IRBuilder<>& builder, StringRef name) {
  return builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID(name), {});
}

}  // namespace cuferry::lowering::amd
