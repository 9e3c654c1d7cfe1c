// nvcc: -O2
// A grid-stride do-while loop that starts below zero and tests against an unsigned bound must run all its iterations.
#include <cstdio>

__global__ void mark(int* out, unsigned n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x - 8;
  do {
    if (i >= 0) out[i] = 1;
    i += gridDim.x * blockDim.x;
  } while (i < n);
}

int main() {
  const int n = 1000;
  int* out;
  cudaMallocManaged(&out, n * sizeof(int));
  for (int i = 0; i < n; ++i) out[i] = 0;
  mark<<<2, 32>>>(out, n);
  cudaDeviceSynchronize();
  int missed = 0;
  for (int i = 0; i < n; ++i) missed += !out[i];
  printf("%d of %d missed\n", missed, n);
  puts(missed ? "FAILED" : "PASSED");
  return missed != 0;
}
