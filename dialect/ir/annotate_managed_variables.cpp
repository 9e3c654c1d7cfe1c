// annotate-managed-variables: our headers mark a __managed__ variable with a section, and LLVM's NVPTX back end looks
// for an entry in !nvvm.annotations. This pass assumes that back end, and leaves the entry in place of the section.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "abi/sections.hpp"
#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void annotate_managed_variables(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getSection() != llvm::StringRef(sections::managed)) continue;
    variable.setSection("");
    llvm::Constant* yes = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1);
    module.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(
            llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&variable), llvm::MDString::get(context, "managed"),
                                        llvm::ValueAsMetadata::get(yes)}));
  }
}

}  // namespace cuferry::dialect
