// The accesses through which the threads of a warp may talk to each other with no barrier between.
#pragma once

#include <llvm/IR/Instruction.h>

namespace cuferry::lowering::cpu {

inline constexpr char races_metadata[] = "cuferry.races";

// Whether keep-lockstep has marked it.
inline bool may_race(const llvm::Instruction& instruction) { return instruction.hasMetadata(races_metadata); }

}  // namespace cuferry::lowering::cpu
