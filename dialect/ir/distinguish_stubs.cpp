// distinguish-stubs: a launch finds its kernel by the address of its stub, and the stubs of two kernels with the same
// parameters have the same code, which a linker folds into one under --icf=all. This pass assumes that linkers never
// fold writable data. It leaves each stub reading a variable of its own.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/registrations.hpp"

namespace cuferry::dialect {

void distinguish_stubs(llvm::Module& module) {
  for (const llvm::CallBase* registration : kernel_registrations(module)) {
    auto* stub = llvm::cast<llvm::Function>(registration->getArgOperand(1));
    if (stub->isDeclaration()) continue;
    llvm::IRBuilder<> builder(&stub->getEntryBlock(), stub->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    auto* mark = new llvm::GlobalVariable(module, builder.getInt8Ty(), /*isConstant=*/false,
                                          llvm::GlobalValue::InternalLinkage, builder.getInt8(0), "__cuferry_stub");
    // Otherwise LLVM finds that nothing writes it, and makes it a constant.
    mark->setExternallyInitialized(true);
    builder.CreateLoad(builder.getInt8Ty(), mark, /*isVolatile=*/true);
  }
}

}  // namespace cuferry::dialect
