// A matrix routine does one matrix primitive for a whole warp, with the processor's vectors. It has a pointer for each
// register that it reads, and then one for each that it writes; each points to the values of the 32 lanes. A register
// that is written may be one that is read. A load or store has two parameters before those: wmma's pointer and stride,
// or for ldmatrix the shared address 0 and a pointer to the lanes' addresses.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

#include "lowering/machine.hpp"
#include "lowering/matrices.hpp"

namespace cuferry::lowering::cpu {

inline constexpr unsigned matrix_lanes = 32;

// Whether the instruction calls a warp function for which there is a routine.
bool has_matrix_routine(const llvm::Instruction& instruction);

// Where such a call's registers start among its arguments.
unsigned first_register_of(const llvm::CallInst& call);

// Calls the routine for that warp function, which define-matrix-routines will give a body.
void call_matrix_routine(llvm::IRBuilderBase& builder, const llvm::Function& warp_function,
                         llvm::ArrayRef<llvm::Value*> arguments);

// The bodies, from products.cpp and moves.cpp.
void write_product(llvm::IRBuilderBase& builder, const MatrixProduct& product, llvm::ArrayRef<llvm::Value*> parameters,
                   const Machine& machine);
void write_load(llvm::IRBuilderBase& builder, const MatrixLoad& load, llvm::ArrayRef<llvm::Value*> parameters);
void write_move(llvm::IRBuilderBase& builder, const SumsMove& move, llvm::ArrayRef<llvm::Value*> parameters);

// Interleaves four vectors within each group of `group` elements, as x86's unpacking does within 128 bits. Result i has
// quarter i of each group.
std::array<llvm::Value*, 4> interleave_four(llvm::IRBuilderBase& builder, const std::array<llvm::Value*, 4>& vectors,
                                            unsigned group);

// The vector whose element i is element `source(i)` of `vector`.
llvm::Value* pick_elements(llvm::IRBuilderBase& builder, llvm::Value* vector, unsigned count,
                           llvm::function_ref<unsigned(unsigned)> source);

}  // namespace cuferry::lowering::cpu
