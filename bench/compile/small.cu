// Compile time: a file so small that the compiler's fixed costs are all that is measured.
#include <cstdio>

__global__ void square(int* values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int *values, last = 0;
  cudaMalloc(&values, 32 * sizeof(int));
  square<<<1, 32>>>(values);
  cudaMemcpy(&last, values + 31, sizeof last, cudaMemcpyDeviceToHost);
  std::puts(last == 31 * 31 ? "PASSED" : "FAILED");
}
