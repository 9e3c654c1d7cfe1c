// nvcc: -G
// Threads that wait for their turn let the others run, although unoptimised code loads the address in every iteration.
#include "check.h"

__global__ void take_turns(volatile int* cells) {
  volatile int* turn = cells + 2 * blockIdx.x;
  while (turn[0] != threadIdx.x) {
  }
  turn[1] = turn[1] * 3 % 1000 + threadIdx.x;
  __threadfence();
  turn[0] = threadIdx.x + 1;
}

int main() {
  constexpr int blocks = 8, threads = 256;
  int* cells = zeroed<int>(2 * blocks);
  take_turns<<<blocks, threads>>>(cells);
  FINISH();
  int expected = 0;
  for (int thread = 0; thread < threads; ++thread) expected = expected * 3 % 1000 + thread;
  for (int block = 0; block < blocks; ++block) EXPECT(cells[2 * block + 1] == expected);
  puts("PASSED");
}
