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
