// drop-unused-functions: what no kernel reaches may refer to functions that do not exist. This pass assumes that the
// file is the whole device program. It leaves only kernels external, and removes the functions that they do not need.
// A module flag passes the assumption on to the back end.
#include <llvm/IR/Module.h>

#include "abi/attributes.hpp"
#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void drop_unused_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.getCallingConv() == llvm::CallingConv::PTX_Kernel) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }
  drop_unreferenced(module);
  module.addModuleFlag(llvm::Module::Min, attributes::whole_program, 1);
}

}  // namespace cuferry::dialect
