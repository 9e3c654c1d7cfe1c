// The passes that make NVVM IR like clang's. Each is in the file of its name, which says what it does.
#pragma once

namespace llvm {
class Module;
}

namespace cuferry::lowering::nvvm {

void adopt_variables(llvm::Module& module);
void adopt_functions(llvm::Module& module);
void define_intrinsics(llvm::Module& module);

}  // namespace cuferry::lowering::nvvm
