// The passes that every kernel needs. Each is in the file of its name, which says what it does.
#pragma once

#include <llvm/IR/Module.h>

#include <cstdint>
#include <vector>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/kernel.hpp"
#include "lowering/machine.hpp"
#include "lowering/options.hpp"

namespace cuferry::lowering::cpu {

void retarget(llvm::Module& module, Machine& machine);
std::vector<Kernel> pack_parameters(llvm::Module& module, const Options& options);
void expand_conversions(llvm::Function& function);
void keep_half_arithmetic(llvm::Function& function);
void lower_half_arithmetic(llvm::Function& function, const Machine& machine);
void lower_byte_permutes(llvm::Function& function, const Machine& machine);
void lower_dot_products(llvm::Function& function, const Machine& machine);
void realign_allocas(llvm::Function& function);
void insert_yields(llvm::Function& function, const Effects& effects, Machine& machine, bool is_debug);
// Throws Failure if a kernel needs more than the target has.
void place_shared_variables(llvm::Module& module, std::vector<Kernel>& kernels, const Options& options);
void insert_warp_steps(llvm::Function& function);
void lower_primitives(llvm::Function& function, const Options& options, bool is_kernel);
void lower_privatised_atomics(llvm::Function& function);

enum class Role {
  vector_kernel,  // its allocas are scratch, and stay on the stack
  scalar_kernel,
  callee,
};

// Returns the size of the function's own frame. Throws Failure if it uses alloca().
std::uint32_t make_resumable(llvm::Function& function, Role role, const Effects& effects);

void add_gang_parameter(llvm::Module& module, std::vector<Kernel>& kernels);
void make_gang_loops(Variant& variant, bool inline_body);
void guard_divisions(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
