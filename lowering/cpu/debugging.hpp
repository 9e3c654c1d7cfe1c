// What gdb and AddressSanitizer need from device code.
#pragma once

#include "lowering/cpu/target.hpp"

namespace cuferry::lowering::cpu {

// Makes threadIdx, blockIdx, blockDim and gridDim variables of every function that has debug information. Functions
// must have their gang parameter.
void show_indices_to_debugger(llvm::Module& module);

void add_address_checks(llvm::Module& module, Target& target);

}  // namespace cuferry::lowering::cpu
