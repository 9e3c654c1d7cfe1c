// declare-kernels: clang declares another file's kernel as a plain function, which nvlink refuses to match with its
// definition. This pass assumes that the front end marked such declarations with a section. It removes the marks, and
// for NVIDIA's linker leaves the calling convention of a kernel.
#include <llvm/IR/Module.h>

#include "abi/sections.hpp"
#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void declare_kernels(llvm::Module& module, bool nvidia) {
  for (llvm::Function& function : module) {
    if (function.getSection() != llvm::StringRef(sections::kernel)) continue;
    function.setSection("");
    if (nvidia) function.setCallingConv(llvm::CallingConv::PTX_Kernel);
  }
}

}  // namespace cuferry::dialect
