// nvcc:
// Single precision: rounding, denormals, NaNs, conversions and the math library.
#include "check.cuh"

int main() {
  EXPECT_SAME(float, 1.0f / (t + 3), 1.0f / (t + 3));
  EXPECT_SAME(float, sqrtf(t), std::sqrt(float(t)));
  EXPECT_SAME(float, fmaf(t + 4097.0f, 4097.0f, -16785408.0f), 4097 * t + 1);
  EXPECT_SAME(int, __float_as_int(__int_as_float(2 * t) * 0.5f), t);
  EXPECT_SAME(float, fmaxf(sqrtf(-1.0f - t), t), t);
  EXPECT_SAME(int, __float2int_rn(t + 0.5f), t + t % 2);
  EXPECT_SAME(int, __float2int_rz(1e10f + t), 0x7fffffff);
  EXPECT_NEAR(float, sinf(t), std::sin(t), 1e-6);
  EXPECT_NEAR(float, expf(-t / 16.0f), std::exp(-t / 16.0), 1e-6);
  EXPECT_NEAR(float, logf(t + 1.0f), std::log(t + 1), 2e-6);
  EXPECT_NEAR(float, powf(t / 128.0f, 1.5f), std::pow(t / 128.0, 1.5), 1e-6);
  EXPECT_NEAR(float, rsqrtf(t + 1.0f), 1 / std::sqrt(t + 1), 1e-6);
  return verdict();
}
