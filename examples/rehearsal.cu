// A sum that is right with 32 lanes in a warp, and wrong with 64. docs/first-port.md walks through it.
//   source build/env.sh cpu;          nvcc rehearsal.cu && ./a.out     PASSED
//   source build/env.sh cpu-as-hygon; nvcc rehearsal.cu && ./a.out     FAILED; `cuferry check` says why
#include <cstdio>

__global__ void sum_of_indices(int* total) {
  int value = threadIdx.x;
  // The fault: this adds up 32 lanes, while the next line takes one result from each whole warp.
  // Start from warpSize / 2, and it is right everywhere.
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(__activemask(), value, offset);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, value);
}

int main() {
  const int threads = 256;
  int* total;
  int result = 0;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  sum_of_indices<<<1, threads>>>(total);
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(total);

  const int expected = threads * (threads - 1) / 2;
  std::printf("sum %d, expected %d\n%s\n", result, expected, result == expected ? "PASSED" : "FAILED");
  return result != expected;
}
