// nvcc: -O2 -arch=sm_90
// Memory that only seems read-only is not read through the cache for constant data, and atomics find their memory.
#include "../topics.h"
#include "check.h"

constexpr int n = 64;

__device__ int cells[2 * n];

__device__ void shift(const int* __restrict__ from, int* __restrict__ to) {
  to[threadIdx.x] = from[(threadIdx.x + 33) % n] + 1;
}

// Each call keeps its promise, and the next swaps the buffers.
__global__ void swap_in_loop(int* a, int* b, int steps) {
  for (int step = 0; step < steps; ++step) {
    shift(step % 2 ? b : a, step % 2 ? a : b);
    __syncthreads();
  }
}

// The warps make one call each, in turn. The second reads what the first wrote.
__global__ void warps_in_turn(const int* in, int* out) {
  const int warp = threadIdx.x / 32;
  if (warp == 1) asm volatile("bar.sync 1, 64;" ::: "memory");
  [](const int* __restrict__ from, int* __restrict__ to) { *to = *from + 1; }(in + threadIdx.x, out + threadIdx.x + 32);
  if (warp == 0) asm volatile("bar.sync 1, 64;" ::: "memory");
}

// The parameter is the variable's address.
__global__ void through_variable(const int* in, int* __restrict__ out) {
  const int before = in[(threadIdx.x + 33) % n];
  __syncthreads();
  cells[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  out[threadIdx.x] = before + in[(threadIdx.x + 33) % n];
}

// Only an atomic writes.
__global__ void after_atomic(const int* in, int* total, int* __restrict__ out) {
  const int before = *in;
  __syncthreads();
  atomicAdd(total, 1);
  __syncthreads();
  out[threadIdx.x] = *in - before;
}

__global__ void in_either_memory(int* global, int* out) {
  __shared__ int shared[2];
  shared[threadIdx.x % 2] = 0;
  __syncthreads();
  int* word = threadIdx.x % 2 ? shared : global;
  atomicAdd_block(word, 2);
  for (int seen = 0, old; (old = atomicCAS(word + 1, seen, seen + 3)) != seen;) seen = old;
  __syncthreads();
  out[threadIdx.x] = word[0] + word[1];
}

int main() {
  int *a = zeroed<int>(2 * n), *out = zeroed<int>(n);
  TOPIC(swap_in_loop) {
    for (int i = 0; i < n; ++i) a[i] = 10 * i;
    swap_in_loop<<<1, n>>>(a, a + n, 6);
    FINISH();
    for (int i = 0; i < n; ++i) EXPECT(a[i] == 10 * ((i + 6 * 33) % n) + 6);
  }

  TOPIC(warps_in_turn) {
    a = zeroed<int>(96);
    warps_in_turn<<<1, n>>>(a, a);
    FINISH();
    for (int i = 0; i < 96; ++i) EXPECT(a[i] == i / 32);
  }

  TOPIC(through_variable) {
    void* address = nullptr;
    EXPECT(cudaGetSymbolAddress(&address, cells) == cudaSuccess);
    through_variable<<<1, n>>>(static_cast<int*>(address), out);
    FINISH();
    for (int i = 0; i < n; ++i) EXPECT(out[i] == (i + 33) % n + 1);
  }

  TOPIC(after_atomic) {
    after_atomic<<<1, n>>>(a, a, out);
    FINISH();
    for (int i = 0; i < n; ++i) EXPECT(out[i] == n);
  }

  TOPIC(in_either_memory) {
    in_either_memory<<<1, n>>>(zeroed<int>(2), out);
    FINISH();
    for (int i = 0; i < n; ++i) EXPECT(out[i] == 5 * n / 2);
  }
  puts("PASSED");
}
