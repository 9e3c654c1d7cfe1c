// What generated code tells the block's scheduler and reads back from it, and how one lane acts as a gang.
#pragma once

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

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

}  // namespace cuferry::lowering::cpu
