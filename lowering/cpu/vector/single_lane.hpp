// Finds the short pieces of a kernel that vectors would only slow down.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

bool runs_as_single_lane(const Plan& plan, const llvm::BasicBlock& block);

}  // namespace cuferry::lowering::cpu
