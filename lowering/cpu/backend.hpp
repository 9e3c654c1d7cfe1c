// The CPU back end: from portable device IR to an x86-64 object that holds the descriptor of abi/cpu_module.h.
#pragma once

#include <string>

#include "lowering/context.hpp"

namespace cuferry::lowering::cpu {

// Throws Failure, as the other two do.
Machine::Description describe_machine(const Options& options);

// Kernels are the functions with the ptx_kernel calling convention. Besides primitives and LLVM's intrinsics, the
// module may call only the C math library.
void lower(llvm::Module& module, const Context& context);

// The module is used up.
std::string emit_object(llvm::Module& module, const Context& context);

}  // namespace cuferry::lowering::cpu
