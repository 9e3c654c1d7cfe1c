// Turns primitives into accesses to the gang and its block, calls of the runtime's services, and suspensions.
#pragma once

#include "lowering/cpu/gang.hpp"
#include "lowering/options.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

// Tells the optimiser the ranges of indices and sizes.
void bound_indices(llvm::Function& function, const Options& options);

// Leaves the operands of a barrier in the gang, and returns its reason to wait. `votes` is an i32, or null.
std::uint32_t announce_barrier(llvm::IRBuilderBase& builder, Primitive barrier, llvm::Value* id, llvm::Value* threads,
                               llvm::Value* votes);

// What the scheduler left for the gang.
llvm::Value* wait_result(llvm::IRBuilderBase& builder, llvm::Type* type);

// An operand bundle that makes a call run as the thread in this lane of the gang. `scratch` holds an abi::Gang.
llvm::OperandBundleDef act_as_lane(llvm::IRBuilderBase& builder, llvm::Value* scratch, llvm::Value* lane,
                                   bool spans_rows);

// threadIdx from Block::thread_indices.
llvm::Value* look_up_thread_index(llvm::IRBuilderBase& builder, unsigned axis, llvm::Value* rank);

// An index is that of the gang's first lane, and warp operations are those of one-thread gangs. In a kernel's own
// body, a thread that fails an assertion exits, so that the others can report theirs.
void lower_primitives(llvm::Function& function, const Options& options, bool is_kernel);

}  // namespace cuferry::lowering::cpu
