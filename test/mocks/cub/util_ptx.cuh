// The shape of a vendor's CUB: a warp is the hardware's wave.
#pragma once

#define CUB_LOG_WARP_THREADS(architecture) 6
#define CUB_WARP_THREADS(architecture) (1 << CUB_LOG_WARP_THREADS(architecture))
#define CUB_PTX_WARP_THREADS CUB_WARP_THREADS(0)

namespace cub {
__device__ inline unsigned LaneId() { return threadIdx.x % warpSize; }
__device__ inline unsigned WarpId() { return threadIdx.x / warpSize; }
}  // namespace cub
