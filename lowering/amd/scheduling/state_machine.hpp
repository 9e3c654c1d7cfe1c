// Turns a region into a loop in which each lane runs from one suspension to its next.
#pragma once

#include "lowering/amd/scheduling/regions.hpp"

namespace cuferry::lowering::amd {

// Throws Failure if the region uses alloca().
void put_under_scheduler(const Region& region, unsigned warp_size);

}  // namespace cuferry::lowering::amd
