// Replaces the code of one thread by the code of a gang.
#pragma once

#include "lowering/cpu/vector/plan.hpp"
#include "passes/runner.hpp"

namespace cuferry::lowering::cpu {

// `speculative` may be null. The plans are of no use afterwards.
void emit_lanes(llvm::Function& function, const Plan& plan, const Plan* speculative, passes::Runner& runner);

}  // namespace cuferry::lowering::cpu
