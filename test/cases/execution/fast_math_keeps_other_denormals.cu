// nvcc: --use_fast_math
// Fast math flushes the denormals of float arithmetic, and no others: however a double, a bfloat16 or a PTX instruction gets one.
#include <cuda_bf16.h>

#include "check.h"

__global__ void from_floats(const float* in, float* out) {
  const float x = *in;
  *out = x * 1e-290 * 1e-10 * 1e200 * 1e120;
}

__global__ void from_bits(const long long* in, long long* out) {
  *out = __double_as_longlong(__longlong_as_double(*in) * 2);
}

__global__ void in_ptx(const long long* in, long long* out) {
  asm("{ .reg .f64 x; mov.b64 x, %1; add.f64 x, x, x; mov.b64 %0, x; }" : "=l"(*out) : "l"(*in));
}

__global__ void unflushed_ptx(const float* in, float* out) {
  asm("add.f32 %0, %1, %1;" : "=f"(out[0]) : "f"(*in));
  out[1] = *in + *in;
}

__global__ void unflushed_fma(const float* in, float* out) {
  out[0] = __fmaf_ieee_rn(*in, 2, *in);
  out[1] = __fmaf_rn(*in, 2, *in);
}

__global__ void in_bfloat16(__nv_bfloat16* x) {
  x[1] = x[0] + x[0];
  x[2] = __hfma(x[0], __float2bfloat16(2), x[0]);
}

int main() {
  float* floats = zeroed<float>(3);
  floats[0] = 1e-10f;
  from_floats<<<1, 1>>>(floats, floats + 1);
  FINISH();
  EXPECT(floats[1] > 0.99e10f && floats[1] < 1.01e10f);

  auto* bits = zeroed<long long>(3);
  bits[0] = 21;
  from_bits<<<1, 1>>>(bits, bits + 1);
  in_ptx<<<1, 1>>>(bits, bits + 2);
  FINISH();
  EXPECT(bits[1] == 42 && bits[2] == 42);

  int* words = zeroed<int>(3);
  words[0] = 21;
  unflushed_ptx<<<1, 1>>>(reinterpret_cast<float*>(words), reinterpret_cast<float*>(words + 1));
  FINISH();
  EXPECT(words[1] == 42 && words[2] == 0);
  unflushed_fma<<<1, 1>>>(reinterpret_cast<float*>(words), reinterpret_cast<float*>(words + 1));
  FINISH();
  EXPECT(words[1] == 63 && words[2] == 0);

  short* codes = zeroed<short>(3);
  codes[0] = 21;
  in_bfloat16<<<1, 1>>>(reinterpret_cast<__nv_bfloat16*>(codes));
  FINISH();
  EXPECT(codes[1] == 42 && codes[2] == 63);
  puts("PASSED");
}
