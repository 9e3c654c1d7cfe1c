/* A C program with a BLAS routine of its own, which leaves work in flight. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

float sdot_(void) { return -1; }

int main(void) {
  const int n = 512;
  const float x[] = {3, 4}, one = 1;
  float *a, dot = 0;
  cublasHandle_t handle;
  if (cublasCreate(&handle) || cudaMalloc((void**)&a, 2 * n * n * sizeof *a)) return 1;
  if (cublasSetVector(2, sizeof *x, x, 1, a, 1) || cublasSdot(handle, 2, a, 1, a, 1, &dot) || dot != 25) return 1;
  for (int i = 0; i < 20; ++i) cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &one, a + n * n, n);
  puts("PASSED");
  return 0;
}
