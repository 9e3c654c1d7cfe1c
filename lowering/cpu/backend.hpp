// The CPU back end: from portable device IR to an x86-64 object that holds the descriptor of abi/cpu_module.h.
#pragma once

#include <llvm/Support/Error.h>

#include "lowering/options.hpp"

namespace llvm {
class Module;
class raw_pwrite_stream;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// Kernels are the functions with the ptx_kernel calling convention. Besides primitives and LLVM's intrinsics, the
// module may call only the C math library. The module is used up.
llvm::Error emit_object(llvm::Module& module, const Options& options, llvm::raw_pwrite_stream& object);

}  // namespace cuferry::lowering::cpu
