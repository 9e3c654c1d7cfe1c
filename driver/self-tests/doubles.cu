// nvcc: --accept-risk=doubles,wide-atomics
// Whether double has all its 53 bits: in arithmetic, conversions, the math library, shuffles and atomics.
#include "check.cuh"

constexpr double tiny = 1.0 / (1ll << 45);

__device__ double total;

__device__ double sum_of_block() {
  atomicAdd(&total, 1 + tiny);
  __syncthreads();
  return atomicAdd(&total, 0.0);
}

int main() {
  EXPECT_SAME(double, 1 + t * tiny, 1 + t * tiny);
  EXPECT_SAME(double, 1.0 / (t + 3), 1.0 / (t + 3));
  EXPECT_SAME(double, sqrt(double(t)), std::sqrt(t));
  EXPECT_SAME(long long, (long long)(double((1ll << 50) + t) * 3), 3 * ((1ll << 50) + t));
  EXPECT_NEAR(double, sin(double(t)), std::sin(t), 1e-14);
  EXPECT_NEAR(double, exp(-t / 16.0), std::exp(-t / 16.0), 1e-14);
  EXPECT_SAME(double, __shfl_xor_sync(all_lanes, 1 + t * tiny, 1), 1 + (t ^ 1) * tiny);
  EXPECT_SAME(double, sum_of_block(), 128 * (1 + tiny));
  return verdict();
}
