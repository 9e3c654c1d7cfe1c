// nvcc:
// Thrust's sort and scan, and CUB's sums over a warp and a block.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "check.cuh"

__device__ int warp_sum(int t) {
  typedef cub::WarpReduce<int, 32> Reduce;
  __shared__ Reduce::TempStorage storage[4];
  const int sum = Reduce(storage[t / 32]).Sum(t);
  return t % 32 == 0 ? sum : 0;
}

__device__ int block_sum(int t) {
  typedef cub::BlockReduce<int, 128> Reduce;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(t);
  return t == 0 ? sum : 0;
}

int main() {
  constexpr int n = 1 << 15;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = i * 12345 % n;
  Buffer<int> keys(values);
  thrust::sort(thrust::device, keys.data(), keys.data() + n);
  expect_each("thrust::sort", keys, [](int i) { return i; });
  thrust::inclusive_scan(thrust::device, keys.data(), keys.data() + n, keys.data());
  expect_each("thrust::inclusive_scan", keys, [](int i) { return i * (i + 1) / 2; });
  EXPECT_SAME(int, warp_sum(t), t % 32 == 0 ? t * 32 + 496 : 0);
  EXPECT_SAME(int, block_sum(t), t == 0 ? 127 * 64 : 0);
  return verdict();
}
