// drop-host-references: clang lists the kernels of other files that host code names, although they need not be part of
// the device link at all. This pass assumes that only llvm.compiler.used refers to the list, and removes it.
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void drop_host_references(llvm::Module& module) {
  llvm::GlobalVariable* list = module.getNamedGlobal("__clang_gpu_used_external");
  if (!list) return;
  llvm::removeFromUsedLists(module, [&](const llvm::Constant* used) { return used == list; });
  list->removeDeadConstantUsers();
  list->eraseFromParent();
}

}  // namespace cuferry::dialect
