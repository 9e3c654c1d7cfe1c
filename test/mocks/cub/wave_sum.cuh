// One of the SDK's own algorithms, which counts on the defaults.
#pragma once

#include <cub/warp/warp_reduce.cuh>

namespace cub {
static_assert(warpSize == 64 && CUB_PTX_WARP_THREADS == 64, "");
__device__ inline int WaveSum(int value) { return WarpReduce<int>().Sum(value) + 1000 * LaneId(); }
}  // namespace cub
