// nvcc:
// Atomics of 32 bits on global and shared memory, under contention, and a fence between blocks.
#include "check.cuh"

constexpr int blocks = 32, threads = 256, grid = blocks * threads;

__global__ void contend(int* cells, float* sum) {
  const int rank = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int in_block;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  atomicAdd(&in_block, 2);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(cells, in_block);
  atomicMax(cells + 1, rank);
  atomicMin(cells + 2, -rank);
  atomicOr(cells + 3, 1 << rank % 31);
  atomicInc((unsigned*)cells + 4, 99);
  for (int seen = 0, expected = -1; threadIdx.x < 64 && seen != expected;) {
    expected = seen;
    seen = atomicCAS(cells + 5, expected, expected + 3);
  }
  atomicAdd(sum, 0.5f);
}

__global__ void last_block_sums(volatile int* parts, unsigned* finished, int* total) {
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicAdd(finished, 1) != gridDim.x - 1) return;
  __threadfence();
  for (unsigned i = 0; i < gridDim.x; ++i) *total += parts[i];
}

int main() {
  Buffer<int> cells(6), parts(200), total(1);
  Buffer<float> sum(1);
  Buffer<unsigned> finished(1);
  contend<<<blocks, threads>>>(cells.data(), sum.data());
  const int right[] = {2 * grid, grid - 1, 1 - grid, 0x7fffffff, grid % 100, 3 * 64 * blocks};
  expect_each("add, max, min, or, inc and CAS", cells, [&](int i) { return right[i]; });
  expect_each("atomicAdd of float", sum, [](int) { return grid / 2; });
  last_block_sums<<<200, 1>>>(parts.data(), finished.data(), total.data());
  expect_each("a fence between blocks", total, [](int) { return 199 * 100; });
  return verdict();
}
