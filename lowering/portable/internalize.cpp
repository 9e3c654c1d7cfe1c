// internalize: this pass assumes that the module is the whole device program. It leaves only kernels and the variables
// that the host can name external, so that all else can be inlined, or removed if nothing reaches it.
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "lowering/portable/passes.hpp"

namespace cuferry::lowering {

void internalize(llvm::Module& module) {
  // Clang lists here the kernels that host code launches, which may be in another image.
  llvm::removeFromUsedLists(module, [](llvm::Constant* used) {
    return used->stripPointerCasts()->getName().starts_with("__clang_gpu_used_external");
  });
  for (llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration() || symbol.hasAppendingLinkage()) continue;
    const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&symbol);
    const bool is_kernel = function && function->getCallingConv() == llvm::CallingConv::PTX_Kernel;
    const bool is_named_by_host = variable && variable->isExternallyInitialized() && !variable->hasLocalLinkage();
    symbol.setLinkage(is_kernel || is_named_by_host ? llvm::GlobalValue::ExternalLinkage
                                                    : llvm::GlobalValue::InternalLinkage);
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&symbol)) object->setComdat(nullptr);
  }
}

}  // namespace cuferry::lowering
