// define-sized-shared-variables: only an array without a size is the dynamic shared memory, and nvcc takes any other
// `extern __shared__` for a definition. This pass assumes that the file is the whole device program, and leaves only
// unsized shared arrays undefined.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void define_sized_shared_variables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    llvm::Type* type = variable.getValueType();
    if (variable.getAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_SHARED || !variable.isDeclaration() ||
        !type->isSized() || module.getDataLayout().getTypeAllocSize(type) == 0) {
      continue;
    }
    variable.setInitializer(llvm::UndefValue::get(type));
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace cuferry::dialect
