// nvcc:
// Half precision: rounding, and arithmetic on single values and pairs.
#include <cuda_fp16.h>

#include "check.cuh"

int main() {
  EXPECT_SAME(float, __half2float(__float2half(2049.0f + 2 * t)), 2048 + (t + 1) / 2 * 4);
  EXPECT_SAME(float, __half2float(__hadd(__float2half(t), __float2half(0.25f))), t + 0.25f);
  EXPECT_SAME(float, __high2float(__hmul2(__floats2half2_rn(1, t), __floats2half2_rn(2, 3))), 3 * t);
  EXPECT_SAME(float, __half2float(__shfl_xor_sync(all_lanes, __float2half(t), 16)), t ^ 16);
  return verdict();
}
