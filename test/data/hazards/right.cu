// Right programs that look like those of waits.cu. None may get a word.
#include <cooperative_groups.h>

#include <cub/cub.cuh>

constexpr unsigned everyone = 0xffffffff;

template <class T>
__device__ T warp_sum(T value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(everyone, value, step);
  return value;
}

__device__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  ++*total;
  __threadfence();
  atomicExch(lock, 0);
}

__device__ bool is_leader() { return threadIdx.x == 0 && threadIdx.y == 0; }

__global__ void lock_by_one_thread(int* locks, int* total) {
  if (is_leader()) add_under_lock(locks, total);
  if (threadIdx.x == blockDim.x - 1) add_under_lock(locks + 1, total + 1);
  if (threadIdx.x % 64 == 0) add_under_lock(locks + 2, total + 2);
  if (threadIdx.x + threadIdx.y * blockDim.x == 0) add_under_lock(locks + 3, total + 3);
}

__global__ void lock_of_each_thread(int* locks, int* totals) { add_under_lock(locks + threadIdx.x, totals + threadIdx.x); }

__global__ void __launch_bounds__(1) lock_in_blocks_of_one(int* lock, int* total) { add_under_lock(lock, total); }

__global__ void lock_in_small_launches(int* lock, int* total) { add_under_lock(lock, total); }

void launch(int* cells) { lock_in_small_launches<<<dim3(4, 4), 1>>>(cells, cells + 1); }

__global__ void lock_with_volatile_flag(int* lock, int* total) {
  for (volatile bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) == 0) {
      ++*total;
      atomicExch(lock, 0);
      done = true;
    }
  }
}

__global__ void retries(int* word, const float* values) {
  int seen = *word, expected;
  do {
    expected = seen;
    seen = atomicCAS(word, expected, __float_as_int(fmaxf(values[threadIdx.x], __int_as_float(expected))));
  } while (seen != expected);
  do expected = *(volatile int*)(word + 1);
  while (atomicCAS(word + 1, expected, 3 * expected) != expected);
  word[threadIdx.x] = 0;
}

__global__ void probes(int* table, const int* keys) {
  int slot = keys[threadIdx.x] % 97;
  while (atomicCAS(table + slot, 0, keys[threadIdx.x]) != 0) slot = (slot + 1) % 97;
  atomicAdd(table + 97 + slot, 1);
}

__global__ void queue(int* next, int* out, int n) {
  for (int i; (i = atomicAdd(next, 1)) < n;) out[i] = i;
  atomicExch(next, n);
}

__global__ void search(const int* items, int n, volatile int* found) {
  for (int i = threadIdx.x; i < n && !*found; i += blockDim.x) {
    if (items[i] == 7) {
      *found = 1;
      break;
    }
  }
}

__global__ void mines(volatile unsigned* found) {
  for (unsigned nonce = threadIdx.x; !*found; nonce += blockDim.x) {
    if (nonce * 2654435761u >> 8 == 0) {
      *found = nonce;
      break;
    }
  }
}

__global__ void grid_barrier(int* arrived, int rounds) {
  for (int round = 1; round < rounds; ++round) {
    if (threadIdx.x == 0) {
      atomicAdd(arrived, 1);
      while (atomicAdd(arrived, 0) < round * gridDim.x) continue;
    }
    __syncthreads();
  }
}

__global__ void blocks_in_turn(volatile int* turn, volatile int* sums) {
  while (*turn != blockIdx.x) continue;
  if (threadIdx.x == 0) *turn = blockIdx.x + 1;
  while (threadIdx.x < blockIdx.x && sums[blockIdx.x - 1 - threadIdx.x] == 0) continue;
  if (threadIdx.x == 0) sums[blockIdx.x] = 1;
}

__global__ void waits_for_host(volatile int* flags, int* out) {
  while (flags[threadIdx.x] == 0) continue;
  out[threadIdx.x] = 1;
}

__global__ void waits_for_other_wave(int* out) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) {
    while (flag == 0) continue;
  } else if (threadIdx.x == 65) {
    flag = 1;
  }
}

__global__ void warps_choose(float* cells, const int* lengths, int mode) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / warpSize;
  const float x = cells[i];
  cells[i] = lengths[row] > 32 ? warp_sum(x) : warp_sum(x * x);
  cells[i] += threadIdx.x < 32 ? warp_sum(x) : warp_sum(-x);
  cells[i] += mode ? warp_sum(x) : warp_sum(1 / x);
  cells[i] += (threadIdx.y * blockDim.x + threadIdx.x) >> 5 & 1 ? warp_sum(x) : warp_sum(2 * x);
  cells[i] += __any_sync(everyone, x > 0) ? warp_sum(x) : warp_sum(3 * x);
  cells[i] += __shfl_sync(everyone, x, 0) > 0 ? warp_sum(x) : warp_sum(4 * x);
}

__global__ void own_masks(int* cells) {
  const int lane = threadIdx.x % 32, x = cells[threadIdx.x];
  const unsigned positive = __ballot_sync(everyone, x > 0);
  cells[0] = x > 0 ? __any_sync(positive, x % 2) : __any_sync(~positive, x % 3);
  cells[1] = lane < 16 ? __shfl_xor_sync(0xffff, x, 1) : __shfl_xor_sync(0xffff0000, x, 2);
  cells[2] = x > 5 ? __ballot_sync(__activemask(), 1) : __ballot_sync(__activemask(), 0);
  cells[3] = lane < 16 ? __shfl_xor_sync(everyone, x, 1, 16) : __shfl_xor_sync(everyone, -x, 1, 16);
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  cells[4] = cells[8 + threadIdx.x / 8] ? tile.shfl(x, 1) : tile.shfl(-x, 2);
  for (int i = 0; i < 8; ++i) {
    const unsigned wanted = __ballot_sync(everyone, cells[i * 32 + lane]);
    if (cells[i * 32 + lane]) cells[5] += __shfl_sync(wanted, x, __ffs(wanted) - 1);
  }
}

__global__ void tails(float* cells, int n) {
  for (int start = 0; start < n; start += blockDim.x) {
    if (start + threadIdx.x < n) cells[start + threadIdx.x] = warp_sum(cells[start + threadIdx.x]);
  }
  for (int i = threadIdx.x; i < n; i += blockDim.x) cells[i] = warp_sum(cells[i]);
  cells[0] = warp_sum(cells[threadIdx.x]);
}

__global__ void barriers(int* cells, int n) {
  if (threadIdx.x >= n) return;
  if (threadIdx.x < 64 || blockIdx.x == 0) {
    __syncthreads();
    cells[threadIdx.x] = 1;
  } else {
    cells[threadIdx.x] = 2;
    __syncthreads();
  }
}

__global__ void ported(int* lock, int* total) {
#if !defined(__ILUVATAR__) && !defined(__HIP_PLATFORM_AMD__)
  add_under_lock(lock, total);
#endif
}

void scan(int* cells, void* scratch, size_t bytes) { cub::DeviceScan::InclusiveSum(scratch, bytes, cells, cells, 999); }
