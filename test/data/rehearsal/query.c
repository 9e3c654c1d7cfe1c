/* A program with no kernel, and so no module to tell the runtime what the device is. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  struct cudaDeviceProp properties;
  void* memory;
  int word = 0;
  cudaGetDeviceProperties(&properties, 0);
  cudaMalloc(&memory, sizeof word);
  cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDeviceToHost);
  printf("%d %d %zu %d\n", properties.warpSize, properties.maxThreadsPerBlock, properties.sharedMemPerBlock, word);
  return 0;
}
