// nvcc: -O2
// Threads that wait for each other without a barrier: in one warp, between warps and between blocks.
#include "../topics.h"
#include "check.h"

__global__ void lock_in_warp(int* lock, volatile int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// The same beside a warp operation, which keeps a vector gang from splitting.
__global__ void lock_and_shuffle(int* lock, volatile int* total) {
  const int other = __shfl_xor_sync(~0u, threadIdx.x, 1);
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = *total + other;
  __threadfence();
  atomicExch(lock, 0);
}

// The last thread goes first.
__global__ void relay(int* order) {
  __shared__ volatile int turn;
  if (threadIdx.x == 0) turn = blockDim.x - 1;
  __syncthreads();
  while (turn != threadIdx.x) {
  }
  order[threadIdx.x] = atomicAdd(&order[blockDim.x], 1);
  __threadfence_block();
  turn = threadIdx.x - 1;
}

__global__ void wait_for_later_blocks(int* arrived, int* seen) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) __nanosleep(20);
  }
  __syncthreads();
  seen[blockIdx.x] = *(volatile int*)arrived;
}

__global__ void chain(volatile int* sums) {
  if (threadIdx.x != 0) return;
  while (sums[blockIdx.x] == 0) {
  }
  sums[blockIdx.x + 1] = sums[blockIdx.x] + 2;
}

// The warp has split at the lock. Its parts are together again after __syncwarp, whichever lanes have left.
__global__ void active_after_lock(int* lock, unsigned* seen) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  atomicExch(lock, 0);
  if (threadIdx.x == 3) return;
  __syncwarp(~8u);
  const unsigned active = __activemask();
  seen[threadIdx.x] = __ballot_sync(active, threadIdx.x % 2);
}

int main() {
  TOPIC(active_after_lock) {
    unsigned* active = zeroed<unsigned>(32);
    active_after_lock<<<1, 32>>>(zeroed<int>(1), active);
    FINISH();
    for (int lane = 0; lane < 32; ++lane) EXPECT(active[lane] == (lane == 3 ? 0 : 0xaaaaaaa2));
  }

  TOPIC(locks) {
    int* cells = zeroed<int>(3);
    lock_in_warp<<<3, 70>>>(cells, cells + 1);
    lock_and_shuffle<<<2, 64>>>(cells, cells + 2);
    FINISH();
    EXPECT(cells[1] == 210 && cells[2] == 63 * 64);
  }

  TOPIC(relay) {
    int* order = zeroed<int>(101);
    relay<<<1, 100>>>(order);
    FINISH();
    for (int t = 0; t < 100; ++t) EXPECT(order[t] == 99 - t);
  }

  TOPIC(later_blocks) {
    int* seen = zeroed<int>(81);
    wait_for_later_blocks<<<80, 64>>>(seen + 80, seen);
    FINISH();
    for (int b = 0; b < 80; ++b) EXPECT(seen[b] == 80);
  }

  TOPIC(chain) {
    int* sums = zeroed<int>(501);
    sums[0] = 1;
    chain<<<500, 32>>>(sums);
    FINISH();
    EXPECT(sums[500] == 1001);
  }
  puts("PASSED");
}
