// join-renamed-statics: when the host uses a static device variable, clang 22 defines it under a name that is unique to
// the file, but leaves earlier uses in device code with the plain name. This pass assumes the module of one file, and
// leaves every use with the definition.
#include <llvm/IR/Module.h>

#include "lowering/portable/passes.hpp"

namespace cuferry::lowering {

void join_renamed_statics(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    const auto [plain_name, suffix] = variable.getName().rsplit("__static__");
    llvm::GlobalVariable* plain = suffix.empty() ? nullptr : module.getNamedGlobal(plain_name);
    if (plain && plain->isDeclaration() && plain->getType() == variable.getType()) plain->replaceAllUsesWith(&variable);
  }
}

}  // namespace cuferry::lowering
