// The CPU back end: from portable device IR to an object that holds the descriptor of abi/cpu_module.h.
#pragma once

#include <string>

#include "lowering/context.hpp"
#include "lowering/cpu/lower/processor.hpp"

namespace cuferry::lowering::cpu {

// Kernels are the functions with the ptx_kernel calling convention. Besides primitives and LLVM's intrinsics, the
// module may call only the C math library. Both functions throw Failure.
void lower(llvm::Module& module, const Context& context);

// The module is used up.
std::string emit_object(llvm::Module& module, const Context& context);

}  // namespace cuferry::lowering::cpu
