// For gdb and AddressSanitizer. With an argument, it writes past the end of that kind of memory.
#include <cstdio>
#include <cstring>

__device__ int mirror(int* tile, int value) {
  const int doubled = 2 * value;
  tile[threadIdx.x] = doubled;
  __syncthreads();
  return tile[63 - threadIdx.x];  // after the barrier
}

__global__ void work(int* out, int past_global, int past_shared, int past_dynamic) {
  __shared__ int tile[64];
  extern __shared__ int spare[];
  const int index = blockIdx.x * 64 + threadIdx.x;
  tile[threadIdx.x + past_shared] = 0;    // shared
  spare[threadIdx.x + past_dynamic] = 1;  // dynamic
  __syncthreads();
  const int result = mirror(tile, index) + spare[0] - 1;
  out[index + past_global] = result;  // global
}

int main(int count, char** arguments) {
  const auto is = [&](const char* kind) { return count > 1 && strcmp(arguments[1], kind) == 0; };
  int* out = nullptr;
  int first = 0;
  cudaMalloc(&out, 128 * sizeof(int));
  work<<<2, 64, 64 * sizeof(int)>>>(out, is("global"), is("shared"), is("dynamic"));
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(out);
  puts(first == 126 ? "PASSED" : "wrong");
}
