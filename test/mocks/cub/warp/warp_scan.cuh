#pragma once

#include "../util_ptx.cuh"

namespace cub {

template <class T, int LANES = CUB_PTX_WARP_THREADS, int ARCHITECTURE = 0>
struct WarpScan {
  __device__ T InclusiveSum(T value) {
    for (int step = 1; step < LANES; step *= 2) {
      const T lower = __shfl_up_sync(~0ull, value, step, LANES);
      if (LaneId() % LANES >= step) value += lower;
    }
    return value;
  }
};

}  // namespace cub
