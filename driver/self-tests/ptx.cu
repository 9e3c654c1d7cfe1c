// nvcc:
// Inline PTX: bit fields, the carry flag, predicates, conversions, memory and lanes.
#include "check.cuh"

__device__ unsigned field(unsigned x) {
  asm("bfe.u32 %0, %0, 2, 3;" : "+r"(x));
  return x;
}

__device__ unsigned swap_bytes(unsigned x) {
  asm("prmt.b32 %0, %0, 0, 0x0123;" : "+r"(x));
  return x;
}

__device__ unsigned carry(unsigned x) {
  unsigned high;
  asm volatile("add.cc.u32 %0, %0, 0xffffffc0;" : "+r"(x));
  asm volatile("addc.u32 %0, 10, 0;" : "=r"(high));
  return high;
}

__device__ int at_least_50(int x) {
  asm("{ .reg .pred p; setp.lt.s32 p, %0, 50; @p mov.s32 %0, 50; }" : "+r"(x));
  return x;
}

__device__ int to_even(float x) {
  int rounded;
  asm("cvt.rni.s32.f32 %0, %1;" : "=r"(rounded) : "f"(x));
  return rounded;
}

__device__ int stored[128];

__device__ int through_memory(int t) {
  int loaded;
  asm volatile("st.s32 [%1], %2; ld.s32 %0, [%1];" : "=r"(loaded) : "l"(stored + t), "r"(3 * t) : "memory");
  return loaded;
}

__device__ int lane() {
  int index;
  asm("mov.u32 %0, %%laneid;" : "=r"(index));
  return index;
}

__device__ int from_opposite(int x) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, 16, 31, 0xffffffff;" : "+r"(x));
  return x;
}

int main() {
  EXPECT_SAME(unsigned, field(t), t >> 2 & 7);
  EXPECT_SAME(unsigned, swap_bytes(0x0100 + t), unsigned(t) << 24 | 0x010000);
  EXPECT_SAME(unsigned, carry(t), 10 + (t >= 64));
  EXPECT_SAME(int, at_least_50(t), t < 50 ? 50 : t);
  EXPECT_SAME(int, to_even(t + 0.5f), t + t % 2);
  EXPECT_SAME(int, through_memory(t), 3 * t);
  EXPECT_SAME(int, lane(), t % 32);
  EXPECT_SAME(int, from_opposite(t), t ^ 16);
  return verdict();
}
