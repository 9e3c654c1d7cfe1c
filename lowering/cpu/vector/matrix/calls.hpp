// A gang's call of a matrix routine.
#pragma once

#include "lowering/cpu/vector/lanes.hpp"

namespace cuferry::lowering::cpu {

// The call is that of a warp function which has a routine, with or without keep-fragments-in-memory.
void emit_matrix_call(Lanes& lanes, llvm::CallInst& original);

}  // namespace cuferry::lowering::cpu
