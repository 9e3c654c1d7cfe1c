// separate-template-stubs: two files may instantiate one kernel template with different macros, and a launch finds its
// kernel by the address of its stub. This pass assumes that the file's device code is linked with no other. It leaves
// each such stub internal, with a weak alias for the files that only declare the template.
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/registrations.hpp"

namespace cuferry::dialect {

void separate_template_stubs(llvm::Module& module) {
  for (const llvm::CallBase* registration : kernel_registrations(module)) {
    auto* stub = llvm::cast<llvm::Function>(registration->getArgOperand(1));
    if (!stub->hasLinkOnceLinkage()) continue;
    auto* alias = llvm::GlobalAlias::create(llvm::GlobalValue::WeakODRLinkage, "", stub);
    alias->setVisibility(stub->getVisibility());
    alias->takeName(stub);
    stub->setName(alias->getName() + ".local");
    stub->setComdat(nullptr);
    stub->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace cuferry::dialect
