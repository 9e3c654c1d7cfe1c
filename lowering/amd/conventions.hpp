// AMD's calling conventions.
#pragma once

#include "lowering/kernels.hpp"

namespace cuferry::lowering::amd {

// Moves the stack to its address space, and makes a function copy the structs that it gets by value.
void adapt_function(llvm::Function& function);

// Replaces an NVPTX kernel with one that has AMD's calling convention, and the same layout of its parameters.
// After those come the ones that its Needs ask for.
void adapt_kernel(llvm::Function& kernel, const KernelFacts& facts, unsigned launch_bound, std::uint32_t needs);

}  // namespace cuferry::lowering::amd
