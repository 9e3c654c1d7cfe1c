// All that the back end knows of particular processors, which are x86-64 and 64-bit Arm.
#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>

#include "lowering/cpu/ir/dot_products.hpp"
#include "lowering/machine.hpp"
#include "lowering/options.hpp"

namespace cuferry::lowering::cpu {

// Throws Failure.
Machine::Description describe_machine(const Options& options);

// Whether other cores may see a core's loads, or its stores, out of order.
bool has_weak_memory_order(const Machine& machine);

// The largest that Linux uses on such a processor.
std::uint32_t page_size(const Machine& machine);

// `traits` are those of the variant that is being made.
bool has_long_registers(const Machine& machine, std::uint64_t traits);
bool has_mask_registers(const Machine& machine, std::uint64_t traits);

// Whether the kernel could use the instructions of abi::trait_extended, which the machine's own code goes without.
bool gains_from_extensions(const Machine& machine, llvm::Function& body);

// Lets the function use them.
void allow_extensions(const Machine& machine, llvm::Function& function);
bool has_extensions(const llvm::Function& function);

// Whether the function has instructions that add and multiply halves.
bool computes_in_halves(const Machine& machine, const llvm::Function& function);

// The length of the function's vector registers.
unsigned register_bits(const Machine& machine, const llvm::Function& function);

// Whether the processor multiplies the signed 16-bit halves of two words and adds the two products, in one instruction.
bool multiplies_pairs(const Machine& machine);
// That instruction, on vectors of words that fill whole registers.
llvm::Value* products_of_pairs(const Machine& machine, llvm::IRBuilderBase& builder, llvm::Value* a, llvm::Value* b);

// Gives a vector of bytes, each picked by its index from the 16 in which it lies. Both operands are vectors of words.
bool has_byte_shuffles(const Machine& machine);
llvm::Value* shuffle_bytes(const Machine& machine, llvm::IRBuilderBase& builder, llvm::Value* words,
                           llvm::Value* indices);

// The sum of some calls of dp4a on vectors, times `factor` unless that is null. Null if the function that is being
// built has no instruction for them.
llvm::Value* native_dot_products(const Machine& machine, llvm::IRBuilderBase& builder,
                                 llvm::ArrayRef<llvm::CallInst*> calls, llvm::Value* factor);

}  // namespace cuferry::lowering::cpu
