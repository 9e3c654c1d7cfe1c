// The steps of the back end, by the file that has them. backend.cpp gives their order.
#pragma once

#include "lowering/amd/image.hpp"
#include "lowering/amd/machine.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::amd {

// variables.cpp

// Exports the variables that the host can name, and gives every variable an address space of the GPU's.
std::vector<Variable> place_variables(llvm::Module& module);

// Managed variables become pointers. Returns the kernel that finishes initial values, if one is needed.
llvm::Function* redirect_managed_variables(llvm::Module& module, const std::vector<Variable>& variables);

// conventions.cpp

// Moves the stack to its address space, and makes a function copy the structs that it gets by value.
void adapt_function(llvm::Function& function);

// Replaces an NVPTX kernel with one that has AMD's calling convention, and the same layout of its parameters.
void adapt_kernel(llvm::Function& kernel, const KernelFacts& facts, unsigned launch_bound);

// operations.cpp

// Gives atomics and fences the scopes of AMD's memory model, and replaces the atomics that it lacks.
void adapt_atomics(llvm::Function& function);

// LLVM makes one atomic of those of a wave's lanes, which is wasted under `if (threadIdx.x == 0)`. Runs after the
// optimiser.
void keep_lone_atomics_simple(llvm::Function& function);

// Gives a conversion of NaN to an integer NVIDIA's result.
void convert_nans(llvm::Function& function);

// The hardware's conversions to 32 bits saturate by themselves. Runs after the optimiser, which does not know that.
void use_saturating_conversions(llvm::Function& function);

// Keeps code generation from fusing a product with its rounding to half precision: that loses the rounding, or the sign
// of a zero. Runs after the optimiser.
void keep_half_roundings(llvm::Function& function);

// libraries.cpp

// Defines the primitives that are the same in every kernel, and the math functions. Returns what it has added.
Functions link_libraries(llvm::Module& module, const Options& options, const Machine& machine);

}  // namespace cuferry::lowering::amd
