// The passes that bring one thread's code into the few forms that emit-lanes knows. Each is in the file of its name,
// which says what it does.
#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>

#include "lowering/machine.hpp"
#include "passes/runner.hpp"

namespace cuferry::lowering::cpu {

struct Style;

void look_up_thread_indices(llvm::Function& function);
void divide_warps(llvm::Function& function, unsigned warp_size, bool keeps_matrix_routines);
// Has the parts of a warp of 32 wait for each other before `place`. The result is true in the one with the first lane.
llvm::Value* meet_other_parts(llvm::Instruction& place);
void expand_for_lanes(llvm::Function& function, bool gangs_are_warps, unsigned warp_size, Machine& machine);
void join_half_pairs(llvm::Function& function, Machine& machine);
// Returns how many bytes of Gang::locals the arrays need.
std::uint32_t widen_private_arrays(llvm::Function& function, unsigned width, passes::Runner& runner);
void flatten_indices(llvm::Function& function);
void canonicalise(llvm::Function& function, Machine& machine);
void expose_quotients(llvm::Function& function);
void share_addresses(llvm::Function& function);
void narrow_repeats(llvm::Function& function, unsigned width);
void shape_control_flow(llvm::Function& function, Machine& machine);

// These return whether they have changed the function.
bool speculate_inner_block(llvm::Function& function, const Style& style);
bool peel_full_iterations(llvm::Function& function, const Style& style);

}  // namespace cuferry::lowering::cpu
