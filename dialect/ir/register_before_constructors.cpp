// register-before-constructors: clang registers a file's device code after the file's own constructors have run, and a
// launch from one of those would fail. This pass assumes clang's name for the function that registers, and leaves it
// first among the constructors.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void register_before_constructors(llvm::Module& module) {
  llvm::Function* registration = module.getFunction("__cuda_module_ctor");
  if (!registration) return;
  llvm::transformGlobalCtors(module, [&](llvm::Constant* entry) -> llvm::Constant* {
    return entry->getAggregateElement(1U) == registration ? nullptr : entry;
  });
  llvm::appendToGlobalCtors(module, registration, registration_priority);
}

}  // namespace cuferry::dialect
