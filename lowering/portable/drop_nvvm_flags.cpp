// drop-nvvm-flags: files may disagree on NVVM's module flags, and would then not link. This pass assumes that the
// options of the file say the same as those flags, and leaves none of them.
#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>

#include "lowering/portable/passes.hpp"

namespace cuferry::lowering {

void drop_nvvm_flags(llvm::Module& module) {
  llvm::NamedMDNode* flags = module.getModuleFlagsMetadata();
  if (!flags) return;
  const llvm::SmallVector<llvm::MDNode*> all(flags->operands());
  flags->clearOperands();
  for (llvm::MDNode* flag : all) {
    if (!llvm::cast<llvm::MDString>(flag->getOperand(1))->getString().starts_with("nvvm-")) flags->addOperand(flag);
  }
}

}  // namespace cuferry::lowering
