// Hands the running gang from function to function as one more, last, parameter.
#pragma once

#include "lowering/cpu/kernel.hpp"

namespace cuferry::lowering::cpu {

// Every function gets it, so that all function pointers agree. Promises that stop being true once a function reads
// its gang, or returns in order to suspend, are dropped.
void add_gang_parameter(llvm::Module& module, std::vector<Kernel>& kernels);

}  // namespace cuferry::lowering::cpu
