// nvcc: -O2 -arch=sm_90
// Statements without `volatile` pass values through the carry flag and through named registers, in loops and past
// branches.
#include "check.h"

using Wide = unsigned long long;

__device__ Wide add_by_halves(Wide a, Wide b) {
  unsigned low, high;
  asm("add.cc.u32 %0, %1, %2;" : "=r"(low) : "r"(unsigned(a)), "r"(unsigned(b)));
  asm("addc.u32 %0, %1, %2;" : "=r"(high) : "r"(unsigned(a >> 32)), "r"(unsigned(b >> 32)));
  return Wide(high) << 32 | low;
}

// The first sum is needed on one side of a branch only.
__global__ void two_sums(const Wide* in, Wide* out) {
  const Wide first = add_by_halves(in[0], in[1]), second = add_by_halves(in[2], in[3]);
  out[0] = second;
  if (in[4]) out[1] = first;
}

__global__ void running_sum(const Wide* in, Wide* out, int count) {
  Wide sum = 0;
  for (int i = 0; i < count; ++i) sum = add_by_halves(sum, in[i]);
  *out = sum;
}

__global__ void named_in_loop(const int* in, int* out, int count) {
  asm(".reg .s32 kept;");
  for (int i = 0; i < count; ++i) {
    int sum;
    asm volatile("mov.s32 kept, %0;" ::"r"(in[i]));
    asm("add.s32 %0, kept, %1;" : "=r"(sum) : "r"(i));
    asm volatile("mov.s32 kept, 0;");
    if (in[i] % 2) out[i] = sum;
  }
}

int main() {
  Wide *in = zeroed<Wide>(7), *out = zeroed<Wide>(3);
  const Wide values[] = {0x1ffffffff, 0x200000001, 0x300000001, 0x400000002, 1, 0xffffffff, 0xfffffffe};
  Wide total = 0;
  for (int i = 0; i < 7; ++i) total += in[i] = values[i];
  two_sums<<<1, 1>>>(in, out);
  running_sum<<<1, 1>>>(in, out + 2, 7);
  FINISH();
  EXPECT(out[0] == in[2] + in[3] && out[1] == in[0] + in[1] && out[2] == total);

  int *numbers = zeroed<int>(9), *sums = zeroed<int>(9);
  for (int i = 0; i < 9; ++i) numbers[i] = 100 + i;
  named_in_loop<<<1, 1>>>(numbers, sums, 9);
  FINISH();
  for (int i = 0; i < 9; ++i) EXPECT(sums[i] == (i % 2 ? 100 + 2 * i : 0));
  puts("PASSED");
}
