// Finds where it would be wrong for pending lanes just to wait until the gang reaches them.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

// Sets Stage::splits. A gang that does warp operations must stay whole: if it cannot, the result says why.
const char* check_lockstep(Plan& plan, bool whole_warps);

}  // namespace cuferry::lowering::cpu
