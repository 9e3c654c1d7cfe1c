// Each marked line hangs or goes wrong, or may, where 64 threads share a program counter.
#include <cooperative_groups.h>

#include "helpers.cuh"

__global__ void lock_in_header(Lock lock, int* total) {
  lock.take();
  ++*total;
  lock.give();
}

__global__ void lock_of_bucket(int* locks, const int* keys, int* counts) {
  const int bucket = keys[threadIdx.x] % 7;
  while (atomicExch(locks + bucket, 1)) __nanosleep(20);  // error
  ++counts[bucket];
  __threadfence();
  locks[bucket] = 0;
}

__global__ void lock_by_each_warp(int* total) {
  __shared__ int lock;
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) continue;  // error
  }
  *total += __shfl_sync(everyone, total[1 + threadIdx.x], 3);
  if (threadIdx.x % 32 == 0) atomicExch(&lock, 0);
}

__global__ void lock_left_by_break(int* lock, int* total) {
  while (true) {
    const int before = atomicCAS(lock, 0, 1);  // error
    if (before == 0) {
      ++*total;
      atomicExch(lock, 0);
      break;
    }
  }
}

__global__ void lock_freed_in_loop(int* lock, int* total) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) == 0) {  // warning
      ++*total;
      atomicExch(lock, 0);
      done = true;
    }
  }
}

__device__ bool try_lock(int* lock) {
  for (int tries = 0; tries < 1000000; ++tries) {
    if (atomicCAS(lock, 0, 1) == 0) return true;  // error
  }
  return false;
}

__global__ void bounded_lock(int* lock, int* total) {
  if (!try_lock(lock)) return;
  ++*total;
  atomicExch(lock, 0);
}

__global__ void ticket_lock(unsigned* next, volatile unsigned* serving) {
  const unsigned ticket = atomicAdd(next, 1);
  while (*serving != ticket) continue;  // error
  *serving = ticket + 1;
}

__global__ void turns_with_watchdog(volatile int* turn) {
  for (long long spins = 0; *turn != threadIdx.x;) {  // error
    if (++spins > 1ll << 40) __trap();
  }
  *turn = threadIdx.x + 1;
}

__global__ void chain(volatile int* ready) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i > 0 && !ready[i - 1]) continue;  // error
  ready[i] = 1;
}

__global__ void rows_that_depend(const int* needs, volatile int* solved) {
  const int row = threadIdx.x / 32;
  while (!solved[needs[row]]) continue;  // error
  if (threadIdx.x % 32 == 0) solved[row] = 1;
}

__global__ void cursor_that_stands_still(const int* needs, volatile int* solved) {
  for (int i = threadIdx.x; i < 999;) {
    if (solved[needs[i]]) i += 32;  // error
  }
  if (threadIdx.x % 32 == 0) solved[threadIdx.x / 32] = 1;
}

__global__ void neighbouring_warp(int* out) {
  __shared__ volatile int flag;
  if (threadIdx.x < 32) {
    while (flag == 0) continue;  // error
    out[threadIdx.x] = flag;
  } else if (threadIdx.x == 32) {
    flag = 1;
  }
}

__global__ void polls_in_ptx(int* flag) {
  int seen = 0;
  if (threadIdx.x != 5) {
    while (!seen) asm volatile("ld.volatile.global.s32 %0, [%1];" : "=r"(seen) : "l"(flag));  // error
  }
  if (threadIdx.x == 5) atomicExch(flag, 1);
}

__global__ void sums_in_both_arms(float* cells) {
  float& cell = cells[threadIdx.x];
  cell = cell > 0 ? warp_sum(cell) : -warp_sum(2 * cell);
}

__global__ void tail_in_other_arm(int* cells, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    __ballot_sync(everyone, 0);  // error
    return;
  }
  cells[i] = __ballot_sync(everyone, cells[i]);
}

__global__ void one_after_another(int* cells) {
  const bool is_odd = cells[threadIdx.x] % 2;
  if (is_odd) cells[threadIdx.x] = __shfl_xor_sync(everyone, 1 + threadIdx.x, 1);  // error
  cells[64] = 0;
  if (!is_odd) cells[threadIdx.x] = __shfl_xor_sync(everyone, 2 + threadIdx.x, 1);
}

__global__ void cases(int* cells) {
  const unsigned mask = __activemask();
  switch (threadIdx.x % 3) {
    case 0: cells[0] = __any_sync(mask, cells[3]); break; case 1: cells[1] = __any_sync(mask, cells[4]); break;  // error
  }
}

__global__ void tiles(int* cells) {
  const auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  cells[threadIdx.x] = tile.thread_rank() < 7 ? tile.shfl(cells[threadIdx.x], 9) : tile.shfl(0, 9);  // error
}

__global__ void iterations(const int* items, int* sum) {
  for (int i = 0; i < 8; ++i) {
    const int item = items[i * 32 + threadIdx.x];
    if (item == 0) continue;
    sum[threadIdx.x] += __shfl_xor_sync(everyone, item, 1);  // error
  }
}

__global__ void barriers_by_warp(int* cells) {
  if (threadIdx.x / 32 == 0) {
    cells[threadIdx.x] = 1;
    __syncthreads();  // error
  } else {
    __syncthreads();
    cells[threadIdx.x] = cells[threadIdx.x % 32];
  }
}

__global__ void groups_of_unknown_width(int* cells, int width) {
  if (threadIdx.x / width == 0) {
    cells[threadIdx.x] = __ballot_sync(everyone, cells[0]);  // warning
  } else {
    cells[threadIdx.x] = __ballot_sync(everyone, cells[1]);
  }
}
