// nvcc: -O2 -arch=sm_80
// From sm_70 on, a warp operation meets the next of its kind that the named lanes reach, wherever that is.
#include "check.h"

constexpr unsigned everyone = 0xffffffff;

// Odd lanes do theirs in the loop, and even lanes after it.
__global__ void inside_and_after(int* cells, int late) {
  const int lane = threadIdx.x, count = lane % 2 ? 3 : 0;
  int got = 0;
  for (int i = 0; i < count; ++i) {
    if (i == late) got = __shfl_xor_sync(everyone, 100 + lane, 1);
  }
  if (count == 0) got = __shfl_xor_sync(everyone, 200 + lane, 1);
  cells[lane] = got;
}

__global__ void votes_in_other_iterations(int* cells, int period) {
  for (int i = 0; i < 8; ++i) {
    if (i == threadIdx.x % period) cells[threadIdx.x] = __ballot_sync(everyone, threadIdx.x % 3 == 0);
  }
}

// The mask was read before the lanes parted.
__global__ void earlier_mask(int* cells, int period) {
  const unsigned mask = __activemask();
  for (int i = 0; i < 8; ++i) {
    if (i == threadIdx.x % period) cells[threadIdx.x] = __shfl_xor_sync(mask, threadIdx.x, 1);
  }
}

__global__ void hand_over(int* cells, int period) {
  __shared__ int notes[32];
  for (int i = 0; i < 8; ++i) {
    if (i != threadIdx.x % period) continue;
    notes[threadIdx.x] = threadIdx.x + 1;
    __syncwarp();
    cells[threadIdx.x] = notes[threadIdx.x ^ 1];
  }
}

int main() {
  int* cells = zeroed<int>(32);
  inside_and_after<<<1, 32>>>(cells, 1);
  FINISH();
  for (int lane = 0; lane < 32; ++lane) EXPECT(cells[lane] == (lane % 2 ? 200 : 100) + (lane ^ 1));
  votes_in_other_iterations<<<1, 32>>>(cells, 5);
  FINISH();
  for (int lane = 0; lane < 32; ++lane) EXPECT(cells[lane] == 0x49249249);
  earlier_mask<<<1, 32>>>(cells, 5);
  FINISH();
  for (int lane = 0; lane < 32; ++lane) EXPECT(cells[lane] == (lane ^ 1));
  hand_over<<<1, 32>>>(cells, 5);
  FINISH();
  for (int lane = 0; lane < 32; ++lane) EXPECT(cells[lane] == (lane ^ 1) + 1);
  puts("PASSED");
}
