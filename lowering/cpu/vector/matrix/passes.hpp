// The passes that make matrix primitives fast in a vector variant. Each is in the file of its name, which says what it
// does.
#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>

#include "lowering/machine.hpp"

namespace cuferry::lowering::cpu {

void join_products(llvm::Function& function);
// These take and return how many bytes of Gang::locals are in use.
std::uint32_t keep_fragments_in_memory(llvm::Function& function, std::uint32_t local_bytes, bool warps_divide);
std::uint32_t meet_at_matrices(llvm::Function& function, std::uint32_t local_bytes);
void define_matrix_routines(llvm::Module& module, Machine& machine);

}  // namespace cuferry::lowering::cpu
