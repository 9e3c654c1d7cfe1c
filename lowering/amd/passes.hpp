// The passes of the back end. Each is in the file of its name, which says what it does.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "lowering/amd/image.hpp"
#include "lowering/kernels.hpp"
#include "lowering/machine.hpp"
#include "lowering/options.hpp"

namespace cuferry::lowering::amd {

void lower_traps(llvm::Module& module);
// Returns what the runtime must know of the kernels.
Contents retarget_amdgpu(llvm::Module& module, const Options& options, Machine& machine);
// Returns the variables that the host can name.
std::vector<Variable> place_variables(llvm::Module& module);
void list_child_kernels(llvm::Module& module, Contents& contents);
void adapt_atomics(llvm::Function& function);
void convert_nans(llvm::Function& function);
void lower_managed_variables(llvm::Module& module, Contents& contents);
void lower_kernel_primitives(llvm::Module& module, const Contents& contents, Machine& machine);
void schedule_lanes(llvm::Module& module, Contents& contents, const Options& options, Machine& machine);
// Returns the functions that it has added.
Functions link_device_libraries(llvm::Module& module, const Options& options, const Machine& machine);
void set_denormal_modes(llvm::Module& module, const Functions& library);
void use_dot_products(llvm::Function& function, const Machine& machine);
// Both may delete functions of the library, and then empty the set.
void use_matrix_units(llvm::Module& module, Functions& library, const Options& options, Machine& machine);
void simplify_amdgpu(llvm::Module& module, Functions& library, Machine& machine);
void inline_device_libraries(llvm::Module& module, const Functions& library, Machine& machine);
void optimise_amdgpu(llvm::Module& module, const Functions& library, Machine& machine);
void inline_slow_products(llvm::Module& module, const Options& options, Machine& machine);
void use_saturating_conversions(llvm::Function& function);
void keep_lone_atomics_simple(llvm::Function& function);
void keep_lanes_in_step(llvm::Function& function);
void keep_half_roundings(llvm::Function& function);
// Throws Failure if a kernel needs more than the target has.
void account_for_shared_memory(llvm::Module& module, Contents& contents, const Options& options);

}  // namespace cuferry::lowering::amd
