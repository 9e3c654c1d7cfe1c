// drop-unused-functions: what no kernel reaches may refer to functions that do not exist. This pass assumes that the
// file is the whole device program. It leaves only kernels external, and removes the functions that they do not need.
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void drop_unused_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.getCallingConv() == llvm::CallingConv::PTX_Kernel) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }
  drop_unreferenced(module);
}

}  // namespace cuferry::dialect
