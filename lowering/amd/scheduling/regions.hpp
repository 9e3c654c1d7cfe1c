// The parts of a kernel that run under a scheduler, and where lanes are suspended in each.
#pragma once

#include <optional>
#include <vector>

#include "lowering/amd/scheduling/liveness.hpp"

namespace cuferry::lowering::amd {

// What runs apart.
enum class Unit { wave, warps, lanes };

// Barriers always suspend. Warp operations do if the unit is `lanes`.
struct Suspensions {
  struct BackEdge {
    llvm::BasicBlock *latch, *header;
    bool waits;
    bool is_entered;  // Lanes are resumed inside the loop.
    // The variables from which its addresses come. While they change, a lane is probably at work and not waiting.
    llvm::SmallVector<llvm::PHINode*, 2> cursors;
  };

  Unit unit = Unit::wave;
  Blocks joins;  // where lanes that have parted gather again
  llvm::SmallVector<BackEdge> back_edges;
};

// Lanes enter at the end of `head`, together. One that leaves can be held back until all have left: it is at the
// barrier that they will all reach next, or concerns no other thread any more.
struct Region {
  llvm::BasicBlock* head;
  Blocks blocks;    // in their BlockOrder
  Blocks failures;  // blocks outside from which a lane can only trap
  Suspensions suspensions;
  // Fewer, which are enough in a regular launch.
  std::optional<Suspensions> when_regular;
};

// The kernel's flow has been prepared. The regions do not overlap.
std::vector<Region> find_regions(llvm::Function& kernel, unsigned warp_size, unsigned wave_size);

}  // namespace cuferry::lowering::amd
