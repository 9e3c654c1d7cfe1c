// nvcc: -O2 -arch=sm_90
// Statements that lack a `volatile` or an `&` mean what they seem to. With nvcc, that depends on the code around them.
#include "check.h"

__device__ int load(const int* address) {
  int value;
  asm("ld.s32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}

__device__ int carry_of(unsigned a, unsigned b) {
  unsigned sum, carry;
  asm("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
  asm("addc.u32 %0, 0, 0;" : "=r"(carry));
  return carry;
}

__global__ void kernel(int* cells, int count) {
  const int before = load(cells);
  cells[0] = 7;
  cells[1] = 10 * before + load(cells);
  cells[2] = 10 * carry_of(count, -1) + carry_of(count, 1);

  int tied = count;
  asm("add.s32 %0, %0, %1; add.s32 %0, %0, %1;" : "+r"(tied) : "r"(tied));
  cells[3] = tied;

  int value = 1;
#pragma unroll 1
  for (int i = 0; i < count; ++i) asm("mul.lo.s32 %0, %1, 3; add.s32 %0, %0, %1;" : "=r"(value) : "r"(value));
  cells[4] = value;
}

int main() {
  int* cells = zeroed<int>(5);
  cells[0] = 2;
  kernel<<<1, 1>>>(cells, 3);
  FINISH();
  EXPECT(cells[1] == 27);
  EXPECT(cells[2] == 10);
  EXPECT(cells[3] == 9);
  EXPECT(cells[4] == 64);
  puts("PASSED");
}
