// Finds where it would be wrong for pending lanes just to wait until the gang reaches them.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

// A warp operation that may name lanes which are not active.
bool is_warp_meeting(const llvm::Instruction& instruction);

// Sets Stage::splits, and returns whether any is set. `warps_divide` if the function has been through let_warps_divide.
bool find_splits(Plan& plan, bool warps_divide);

bool meets_across_branches(const Plan& plan);

}  // namespace cuferry::lowering::cpu
