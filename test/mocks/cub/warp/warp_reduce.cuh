#pragma once

#include "warp_scan.cuh"

namespace cub {

template <class T, int LANES = CUB_PTX_WARP_THREADS, int ARCHITECTURE = 0>
struct WarpReduce {
  __device__ T Sum(T value) { return __shfl_sync(~0ull, WarpScan<T, LANES>().InclusiveSum(value), LANES - 1, LANES); }
};

}  // namespace cub
