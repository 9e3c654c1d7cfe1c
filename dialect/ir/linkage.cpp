// Makes an object refer to the symbols that nvcc's would refer to, and in the same way.
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void drop_unreferenced(llvm::Module& module) {
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

void drop_unused_functions(llvm::Module& module) {
  // The file is the whole device program, so what no kernel reaches may refer to functions that do not exist.
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.getCallingConv() == llvm::CallingConv::PTX_Kernel) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }
  drop_unreferenced(module);
}

void declare_kernels(llvm::Module& module, bool nvidia) {
  // clang declares another file's kernel as a plain function, which nvlink refuses to match with its definition.
  for (llvm::Function& function : module) {
    if (function.getSection() != kernel_section) continue;
    function.setSection("");
    if (nvidia) function.setCallingConv(llvm::CallingConv::PTX_Kernel);
  }
}

void drop_host_references(llvm::Module& module) {
  // clang lists the kernels of other files that host code names. They need not be part of the device link at all.
  llvm::GlobalVariable* list = module.getNamedGlobal("__clang_gpu_used_external");
  if (!list) return;
  llvm::removeFromUsedLists(module, [&](const llvm::Constant* used) { return used == list; });
  list->removeDeadConstantUsers();
  list->eraseFromParent();
}

}  // namespace cuferry::dialect
