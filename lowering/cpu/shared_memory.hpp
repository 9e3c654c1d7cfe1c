// Shared variables: globals while code is optimised, and offsets into the block's memory in the end.
#pragma once

#include <llvm/Support/Error.h>

#include "lowering/cpu/kernel.hpp"

namespace llvm {
class Value;
}

namespace cuferry::lowering::cpu {

// Whether the pointer is known to point into shared memory.
bool is_shared(const llvm::Value& pointer);

// In its own code.
bool uses_shared_memory(llvm::Function& function);

// Fails if a kernel needs more than the target has.
llvm::Error place_shared_variables(llvm::Module& module, std::vector<Kernel>& kernels, const Options& options);

}  // namespace cuferry::lowering::cpu
