// Replaces the code of one thread by the code of a gang.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

// Masks and phis are left as variables in memory, for mem2reg. `hopeful` may be null. The plans are of no use
// afterwards.
void emit_lanes(llvm::Function& function, const Plan& plan, const Plan* hopeful);

}  // namespace cuferry::lowering::cpu
