// Finds where it would be wrong for pending lanes just to wait until the gang reaches them.
#pragma once

#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

// A bit for each kind of operation that names lanes and waits for them, and 0 for any other instruction.
unsigned warp_operation_kind(const llvm::Instruction& instruction);

// Sets Stage::splits, and returns whether any is set. `warps_divide` if the function has been through divide_warps.
bool find_splits(Plan& plan, bool warps_divide);

// Sets Stage::converging, and returns whether a warp operation may have to wait for pending lanes.
bool find_convergence(Plan& plan);

}  // namespace cuferry::lowering::cpu
