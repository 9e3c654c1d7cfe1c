// Checks inside kernels, reported by line.
#pragma once

#include <cstdio>

__device__ bool has_failed[400];

#define EXPECT(condition) \
  if (!(condition)) has_failed[__LINE__] = true

inline int finish() {
  bool failed[sizeof has_failed];
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpyFromSymbol(failed, has_failed, sizeof failed);
  if (status != cudaSuccess) return puts(cudaGetErrorName(status)), 1;
  int failures = 0;
  for (int line = 0; line < int(sizeof failed); ++line) {
    if (failed[line]) printf("line %d failed\n", line), ++failures;
  }
  puts(failures == 0 ? "PASSED" : "FAILED");
  return failures != 0;
}
