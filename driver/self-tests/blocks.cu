// nvcc:
// Grids and blocks of three dimensions, 1024 threads, 48 KB of shared memory, and barriers.
#include "check.cuh"

__global__ void ranks(int* out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int rank = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[rank] = rank;
}

constexpr int words = 48 * 1024 / sizeof(int);

__global__ void reverse(int* out) {
  extern __shared__ int cells[];
  for (int i = threadIdx.x; i < words; i += blockDim.x) cells[i] = i;
  __syncthreads();
  for (int i = threadIdx.x; i < words; i += blockDim.x) out[i] = cells[words - 1 - i];
}

__global__ void leave_early(int* out) {
  __shared__ int cells[70];
  if (threadIdx.x >= 70) return;
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = cells[69 - threadIdx.x];
}

int main() {
  Buffer<int> ranked(24 * 105), reversed(words), rest(70);
  ranks<<<dim3(2, 3, 4), dim3(7, 5, 3)>>>(ranked.data());
  expect_each("indices", ranked, [](int i) { return i; });
  reverse<<<1, 1024, words * sizeof(int)>>>(reversed.data());
  expect_each("dynamic shared memory", reversed, [](int i) { return words - 1 - i; });
  leave_early<<<1, 256>>>(rest.data());
  expect_each("a barrier after an early return", rest, [](int i) { return 69 - i; });
  EXPECT_SAME(int, __syncthreads_count(t % 3 == 0), 43);
  EXPECT_SAME(int, __syncthreads_or(t == 100) != 0, 1);
  EXPECT_SAME(int, __syncthreads_and(t != 100) != 0, 0);
  return verdict();
}
