// define-missing-virtuals: a table of virtual functions names the C++ runtime's handlers for pure and deleted ones,
// which NVIDIA's device library lacks. This pass assumes that a valid program never calls them, and leaves them defined
// as failed assertions.
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/stop.hpp"

namespace cuferry::dialect {

void define_missing_virtuals(llvm::Module& module) {
  for (const char* name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
    llvm::Function* function = module.getFunction(name);
    if (!function || !function->isDeclaration()) continue;
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", function));
    stop_device(builder, "a virtual function that is called has a definition", name);
  }
}

}  // namespace cuferry::dialect
