// The branches that may part the lanes of a warp or a wave. Unlike lowering/waves, this is a proof: every other
// branch is taken alike by all such lanes that reach it together.
#pragma once

#include "lowering/amd/scheduling/flow.hpp"

namespace cuferry::lowering::amd {

enum class Lanes {
  of_two_warps,
  of_warp,
  // The launch is known to be regular: blockDim.x is a multiple of the warp's size, and the grid has fewer than 2^31
  // threads along x.
  of_regular_warp,
};

// In the blocks `apart`, lanes may have got out of step, so that they read different things at one place.
llvm::BitVector divergent_forks(const Flow& flow, Lanes lanes, unsigned warp_size, const llvm::BitVector& apart);

}  // namespace cuferry::lowering::amd
