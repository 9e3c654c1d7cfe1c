// How the programs of this folder report. Each launches at least one kernel.
#pragma once
#include <cstdio>

static int failures = 0;

#define HOLDS(...) ((__VA_ARGS__) ? 0 : (printf("line %d: not %s\n", __LINE__, #__VA_ARGS__), ++failures))

// What one thread of the kernel writes through its first parameter.
template <class Result, class... Parameters, class... Arguments>
Result result_of(void (*kernel)(Result *, Parameters...), Arguments... arguments) {
  Result *on_device = nullptr, result;
  cudaMalloc(&on_device, sizeof result);
  kernel<<<1, 1>>>(on_device, arguments...);
  HOLDS(cudaMemcpy((void *)&result, on_device, sizeof result, cudaMemcpyDeviceToHost) == cudaSuccess);
  cudaFree(on_device);
  return result;
}

static __global__ void twice(int *out, int value) { *out = 2 * value; }

static int verdict() {
  HOLDS(result_of(twice, 21) == 42);
  if (failures == 0) puts("PASSED");
  return failures != 0;
}
