// Finds where it would be wrong for pending lanes just to wait until the gang reaches them.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

// A warp operation that may name lanes which are not active.
bool needs_named_lanes(const llvm::Instruction& instruction);

// Sets Stage::splits, and returns whether any is set. `warps_divide` if the function has been through divide_warps.
bool find_splits(Plan& plan, bool warps_divide);

bool converges_across_branches(const Plan& plan);

}  // namespace cuferry::lowering::cpu
