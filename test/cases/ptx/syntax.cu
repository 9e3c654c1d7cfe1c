// nvcc: -O2
// The language around the instructions: constants, scopes, labels, operands, and state that outlives a statement.
#include <cstdint>

#include "../topics.h"
#include "check.cuh"

#define U32(text) [] { uint32_t v; asm("mov.b32 %0, " text ";" : "=r"(v)); return v; }()
#define F32(text) [] { float v; asm("mov.f32 %0, " text ";" : "=f"(v)); return v; }()
#define F64(text) [] { double v; asm("mov.f64 %0, " text ";" : "=d"(v)); return v; }()

__global__ void constants() {
  EXPECT(U32("0x1F") == 31 && U32("017") == 15 && U32("0b101") == 5 && U32("42U") == 42 && U32("-1") == ~0u);
  EXPECT(U32("(1 << 4) + 2 * 3 - 10 / 5") == 20 && U32("~0 & 0xf0 | 1 ^ 3") == 0xf2 && U32("-8 >> 1") == -4u);
  EXPECT(U32("(3 > 2 && 1 != 2) ? 7 : 9") == 7 && U32("!5") == 0 && U32("WARP_SZ") == 32);
  EXPECT(U32("0f3F800000") == 0x3f800000 && U32("/* a comment */ 3 // another\n") == 3);
  EXPECT(F32("0f40400000") == 3 && F32("1.5") == 1.5f && F32("-2.5e-1") == -0.25f && F32("0d4000000000000000") == 2);
  EXPECT(F64("0D4008000000000000") == 3 && F64("0.1") == 0.1 && F64("1e3") == 1000 && F64("-0.0") == 0);
}

__device__ __forceinline__ uint32_t triangle(uint32_t n) {
  uint32_t sum;
  asm("{ .reg .pred done; .reg .u32 i; mov.u32 i, %1; mov.u32 %0, 0;\n"
      "AGAIN: setp.eq.u32 done, i, 0; @done bra $END;\n"
      "  { .reg .u32 i; mov.u32 i, 77; }\n"
      "  add.u32 %0, %0, i; sub.u32 i, i, 1; bra AGAIN;\n"
      "$END: }"
      : "=&r"(sum)
      : "r"(n));
  return sum;
}

template <int Offset>
__device__ uint32_t load_at(const uint32_t* base) {
  uint32_t value;
  asm volatile("ld.u32 %0, [%1 + %2];" : "=r"(value) : "l"(base), "n"(Offset) : "memory");
  return value;
}

__device__ __align__(16) uint32_t table[4] = {10, 11, 12, 13};

__global__ void operands(uint32_t one) {
  const uint32_t n = threadIdx.x;
  EXPECT(triangle(n) + triangle(3 * one) == n * (n + 1) / 2 + 6);
  EXPECT(load_at<4>(table + one) == 12 && load_at<-4>(table + one) == 10);

  uint32_t kept = 5, low, high;
  asm("{ .reg .pred p; setp.gt.u32 p, %1, 15; @p mov.u32 %0, 6; }" : "+r"(kept) : "r"(n));
  EXPECT(kept == (n > 15 ? 6 : 5));
  asm("{ .reg .v4 .u32 v; ld.v4.u32 v, [%2]; mov.u32 %0, v.x; add.u32 %1, v.z, v.w; }"
      : "=r"(low), "=r"(high)
      : "l"(table));
  EXPECT(low == 10 && high == 25);
  asm("{.reg.b32 %%r<3>;mov.b64{%%r1,%%r2},%2;mov.b32 %0,%%r1;mov.b32 %1,%%r2;}"
      : "=r"(low), "=r"(high)
      : "d"(1.0 * one));
  EXPECT(low == 0 && high == 0x3ff00000);
  asm("mov.b64 {_, %0}, %1;" : "=r"(high) : "l"(uint64_t{one} << 33));
  EXPECT(high == 2);

  const uint32_t* pointer;
  asm("add.u64 %0, %1, 8;" : "=l"(pointer) : "l"(table));
  EXPECT(*pointer == 12);
  unsigned short half;
  asm("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; mov.b16 %0, h; }" : "=h"(half) : "f"(1.0f * one));
  EXPECT(half == 0x3c00);
  asm volatile("" ::: "memory");
  asm volatile("// only a comment");
  asm volatile("" : "+r"(kept));
  EXPECT(kept == (n > 15 ? 6 : 5));
}

__device__ __forceinline__ uint32_t add_first(uint32_t a, uint32_t b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __forceinline__ uint32_t add_next(uint32_t a, uint32_t b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __forceinline__ void remember(uint32_t value) { asm volatile("mov.u32 memo, %0;" ::"r"(value)); }

__device__ __forceinline__ uint32_t recall() {
  uint32_t value;
  asm volatile("mov.u32 %0, memo;" : "=r"(value));
  return value;
}

__global__ void lasting_state(uint32_t ones) {
  const uint32_t n = threadIdx.x;
  uint32_t limbs[4] = {ones - 7, ones, ones, 5};
  limbs[0] = add_first(limbs[0], n);
#pragma unroll
  for (int i = 1; i < 4; ++i) limbs[i] = add_next(limbs[i], 0);
  EXPECT(limbs[0] == n - 8 && limbs[2] == (n > 7 ? 0 : ones) && limbs[3] == (n > 7 ? 6 : 5));

  asm volatile(".reg .u32 memo; .reg .pred odd;");
  remember(3 * n);
  asm volatile("setp.ne.u32 odd, %0, 0;" ::"r"(n % 2));
  __syncthreads();
  asm volatile("@odd add.u32 memo, memo, 1000;");
  EXPECT(recall() == 3 * n + n % 2 * 1000);

  uint32_t twice;
  asm volatile("{ .reg .u32 inner;");
  asm volatile("add.u32 inner, %0, %0;" ::"r"(n));
  asm volatile("mov.u32 %0, inner; }" : "=r"(twice));
  EXPECT(twice == 2 * n);
}

#define APPROXIMATES(instruction, exact)                          \
  {                                                               \
    float y;                                                      \
    asm(instruction " %0, %1;" : "=f"(y) : "f"(x));               \
    EXPECT(fabs(y - (exact)) <= 1e-3 * fabs(exact) * slack + 2e-6); \
  }

__global__ void approximations() {
  const float x = 0.01f + threadIdx.x * 0.04f;
  double slack = 0.001;
  APPROXIMATES("ex2.approx.ftz.f32", exp2((double)x));
  APPROXIMATES("lg2.approx.f32", log2((double)x));
  APPROXIMATES("sin.approx.f32", sin((double)x));
  APPROXIMATES("cos.approx.ftz.f32", cos((double)x));
  APPROXIMATES("rcp.approx.ftz.f32", 1.0 / x);
  APPROXIMATES("sqrt.approx.f32", sqrt((double)x));
  APPROXIMATES("rsqrt.approx.ftz.f32", 1 / sqrt((double)x));
  slack = 1;
  APPROXIMATES("tanh.approx.f32", tanh((double)x));
  float quotient;
  asm("div.approx.f32 %0, %1, %2;" : "=f"(quotient) : "f"(x * 1e30f), "f"(x * 1e30f + 2e38f));
  EXPECT(quotient == 0);
}

int main() {
  TOPIC(constants) constants<<<1, 1>>>();
  TOPIC(operands) operands<<<1, 40>>>(1);
  TOPIC(lasting_state) lasting_state<<<2, 64>>>(~0u);
  TOPIC(approximations) approximations<<<1, 64>>>();
  return finish();
}
