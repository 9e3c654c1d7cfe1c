// Decides which programs each kernel gets, weighing their speed against the time that they take to build.
#pragma once

#include "lowering/cpu/kernel.hpp"
#include "lowering/cpu/target.hpp"

namespace cuferry::lowering::cpu {

// CUFERRY_CPU_LOWERING is a list of `scalar`, `explain` and `print`.
bool is_switched_on(llvm::StringRef word);

// Each kernel comes with its scalar body, which is dropped if no launch can need it.
void choose_programs(llvm::Module& module, std::vector<Kernel>& kernels, const Options& options, Target& target);

}  // namespace cuferry::lowering::cpu
