// The places from which threads of a wave may need each other while lockstep holds some of them back.
//
// This is conservative. It counts on nothing but the program's being free of deadlock on a GPU with independent
// scheduling.
#pragma once

#include "lowering/amd/scheduling/flow.hpp"

namespace cuferry::lowering::amd {

struct Hazards {
  llvm::BitVector all;       // blocks, from whose end on the wave needs a scheduler
  llvm::BitVector of_lanes;  // those of them after which lanes may meet at different warp operations
};

// The forks are those that may part a wave, and those that may part a warp.
Hazards find_hazards(const Flow& flow, const llvm::BitVector& wave_forks, const llvm::BitVector& warp_forks,
                     unsigned warp_size, unsigned wave_size);

}  // namespace cuferry::lowering::amd
