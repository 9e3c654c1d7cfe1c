// The records through which the runtime finds a module's kernels and variables.
#pragma once

#include "lowering/cpu/kernel.hpp"
#include "lowering/cpu/target.hpp"

namespace cuferry::lowering::cpu {

// Moves the variables that the host can name into ordinary memory, and keeps the optimiser from assuming their values.
void expose_variables(llvm::Module& module);

// Afterwards the descriptor is the only symbol that the module exports.
void write_descriptor(llvm::Module& module, const std::vector<Kernel>& kernels, const Options& options,
                      const Target& target);

}  // namespace cuferry::lowering::cpu
