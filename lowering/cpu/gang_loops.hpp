// The function that the runtime calls: Program::run of abi/cpu_module.h.
#pragma once

#include "lowering/cpu/kernel.hpp"

namespace cuferry::lowering::cpu {

// Wraps a body, which by now also takes its gang, in the loops over gangs.
void make_runnable(Translation& translation, bool inline_body);

}  // namespace cuferry::lowering::cpu
