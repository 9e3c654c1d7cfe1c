// Finds the short pieces of a kernel that vectors would only slow down.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

// As under `if (threadIdx.x == 0)`.
bool has_one_lane(const Plan& plan, const llvm::BasicBlock* block);

// The block leaves no value behind, and either has one lane at most or only moves scattered values.
bool is_quicker_lane_by_lane(const Plan& plan, const llvm::BasicBlock& block);

}  // namespace cuferry::lowering::cpu
