// nvcc:
// Warps of 32 lanes: shuffles and votes, with partial masks, and with neighbouring warps on different paths.
#include "check.cuh"

__device__ int warp_sum(int value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(all_lanes, value, distance);
  return value;
}

__device__ int among_odd(int t) {
  const unsigned odd = __ballot_sync(all_lanes, t % 2);
  return t % 2 ? __shfl_sync(odd, t, 31) : __shfl_sync(~odd, t, 0);
}

__device__ int through_shared(int t) {
  __shared__ int cells[128];
  cells[t] = t;
  __syncwarp();
  return cells[t ^ 31];
}

int main() {
  cudaDeviceProp device;
  REQUIRE(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.warpSize == 32);
  EXPECT_SAME(int, warpSize, 32);
  EXPECT_SAME(int, warp_sum(t), t / 32 * 1024 + 496);
  EXPECT_SAME(int, __shfl_sync(all_lanes, t, 5), t / 32 * 32 + 5);
  EXPECT_SAME(int, __shfl_sync(all_lanes, t, 3, 8), t / 8 * 8 + 3);
  EXPECT_SAME(int, __shfl_up_sync(all_lanes, t, 3), t % 32 < 3 ? t : t - 3);
  EXPECT_SAME(float, __shfl_down_sync(all_lanes, t * 0.5f, 7), (t % 32 > 24 ? t : t + 7) * 0.5f);
  EXPECT_SAME(long long, __shfl_xor_sync(all_lanes, t * 0x100000001ll, 17), (t ^ 17) * 0x100000001ll);
  EXPECT_SAME(unsigned, __ballot_sync(all_lanes, t % 32 <= t / 32), (2u << t / 32) - 1);
  EXPECT_SAME(int, __any_sync(all_lanes, t == 40) != 0, t / 32 == 1);
  EXPECT_SAME(int, __all_sync(all_lanes, t != 70) != 0, t / 32 != 2);
  EXPECT_SAME(int, among_odd(t), t / 32 * 32 + t % 2 * 31);
  EXPECT_SAME(int, t / 32 % 2 ? warp_sum(1) : warp_sum(2), t / 32 % 2 ? 32 : 64);
  EXPECT_SAME(int, through_shared(t), t ^ 31);
  return verdict();
}
