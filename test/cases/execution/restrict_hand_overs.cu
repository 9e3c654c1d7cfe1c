// nvcc: -O2 -arch=sm_90
// What one thread stores through a __restrict__ pointer reaches another, whichever way the two synchronise.
#include <cooperative_groups.h>

#include "check.h"

namespace cg = cooperative_groups;

constexpr int n = 32;

__device__ __noinline__ void hidden_barrier() { __syncthreads(); }
__device__ void (*barrier_pointer)() = hidden_barrier;

struct Warp {
  __device__ void operator()() const { __syncwarp(); }
};
struct Counting {
  __device__ void operator()() const { __syncthreads_count(1); }
};
struct Hidden {
  __device__ void operator()() const { hidden_barrier(); }
};
struct Indirect {
  __device__ void operator()() const { barrier_pointer(); }
};
struct Block {
  __device__ void operator()() const { cg::this_thread_block().sync(); }
};
struct Tile {
  __device__ void operator()() const { cg::tiled_partition<n>(cg::this_thread_block()).sync(); }
};
struct Named {
  __device__ void operator()() const { asm volatile("bar.sync 1, 32;" ::: "memory"); }
};

#define SCAN(cells)                                                          \
  for (int distance = 1; distance < n; distance *= 2) {                      \
    const int earlier = threadIdx.x >= distance ? cells[threadIdx.x - distance] : 0; \
    Sync()();                                                                \
    cells[threadIdx.x] += earlier;                                           \
    Sync()();                                                                \
  }

template <class Sync>
__global__ void scan_parameter(int* __restrict__ cells) {
  SCAN(cells)
}

template <class Sync>
__device__ void scan(int* __restrict__ cells) {
  SCAN(cells)
}

template <class Sync>
__global__ void scan_in_helper(int* cells) {
  scan<Sync>(cells);
}

void check_scan(void (*kernel)(int*)) {
  int* cells = zeroed<int>(n);
  for (int i = 0; i < n; ++i) cells[i] = 1;
  kernel<<<1, n>>>(cells);
  FINISH();
  for (int i = 0; i < n; ++i) EXPECT(cells[i] == i + 1);
}

template <class Sync>
void check_scans() {
  check_scan(scan_parameter<Sync>);
  check_scan(scan_in_helper<Sync>);
}

// Two buffers change roles in each step.
__device__ void rotate(int* __restrict__ from, int* __restrict__ to, int steps) {
  for (int step = 0; step < steps; ++step) {
    to[threadIdx.x] = from[(threadIdx.x + 1) % n];
    __syncthreads();
    int* const swapped = from;
    from = to;
    to = swapped;
  }
}

__global__ void rotate_four_times(int* cells) { rotate(cells, cells + n, 4); }

// The lock is all that orders the blocks, which each add twice. nvcc 13.0 loses some of these additions.
__global__ void add_under_lock(int* __restrict__ total, int* __restrict__ lock) {
  for (int turn = 0; turn < 2; ++turn) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
  }
}

// Two warps take turns.
__global__ void add_in_turns(int* __restrict__ total, volatile int* turn) {
  if (threadIdx.x % 64 != 0) return;
  for (int round = 0; round < 3; ++round) {
    const int mine = 2 * round + threadIdx.x / 64;
    while (*turn != mine) {
    }
    __threadfence_block();
    *total = *total * 2 + threadIdx.x / 64;
    __threadfence_block();
    *turn = mine + 1;
  }
}

int main() {
  check_scans<Warp>();
  check_scans<Counting>();
  check_scans<Hidden>();
  check_scans<Indirect>();
  check_scans<Block>();
  check_scans<Tile>();
  check_scans<Named>();

  int* cells = zeroed<int>(2 * n);
  for (int i = 0; i < n; ++i) cells[i] = i;
  rotate_four_times<<<1, n>>>(cells);
  FINISH();
  for (int i = 0; i < n; ++i) EXPECT(cells[i] == (i + 4) % n);

  int* words = zeroed<int>(4);
  add_under_lock<<<64, 1>>>(words, words + 1);
  add_in_turns<<<1, 128>>>(words + 2, words + 3);
  FINISH();
  EXPECT(words[0] == 128);
  EXPECT(words[2] == 0b010101);
  puts("PASSED");
}
