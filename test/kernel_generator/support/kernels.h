// What generated kernels may name besides CUDA. A compiler other than nvcc gets the twin's CUDA.
#pragma once

#include "test.h"

#ifdef __CUDACC__
#define PTX(twin, ...) __VA_ARGS__
#define WAITING (void)0
#define COLD __noinline__ __attribute__((cold))
#else
#include "twin.h"
#endif

extern __shared__ U64 dynamic_shared[];

template <int count>
struct Record {
  U field[count];
};

struct alignas(16) Aligned {
  U field[4];
};

__device__ inline U fold(U64 wide) { return (U)wide + 3 * (U)(wide >> 32); }

__device__ inline U if_named(U shuffled, U mask, U source) { return mask >> source & 1 ? shuffled : 0; }

__device__ inline U lane_id() {
  U lane;
  PTX(lane = twin::lane(), asm("mov.u32 %0, %%laneid;" : "=r"(lane)));
  return lane;
}

__device__ inline U acquire(U* word) {
  U seen;
  PTX(seen = *word, asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(word) : "memory"));
  return seen;
}

// Adds a product of 8 x 16 and 16 x 8 bytes to the lane's two sums.
__device__ inline void multiply_bytes(U a, U b, U& even, U& odd) {
#ifdef __CUDACC__
  asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+r"(even), "+r"(odd)
               : "r"(a), "r"(b));
#else
  for (U i = 0; i < 8; ++i) {
    const U row = __shfl_sync(~0u, a, lane_id() / 4 * 4 + i % 4);
    const U column = __shfl_sync(~0u, b, lane_id() % 4 * 8 + i);
    for (U shift = 0; shift < 32; shift += 8) (i < 4 ? even : odd) += (row >> shift & 255) * (column >> shift & 255);
  }
#endif
}
