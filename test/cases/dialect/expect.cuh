// How the programs of this folder that check many values report.
#pragma once
#include <cstdio>

static int failures = 0;

#define EXPECT(got, want) expect(#got, (long long)(got), (long long)(want))
static void expect(const char *what, long long got, long long want) {
  if (got == want) return;
  printf("%s is %lld, not %lld\n", what, got, want);
  ++failures;
}

// Zeroed memory that both sides can use.
static int *results() {
  int *memory = nullptr;
  cudaMallocManaged(&memory, 64 * sizeof(int));
  cudaMemset(memory, 0, 64 * sizeof(int));
  return memory;
}

static void finish_kernels() {
  EXPECT(cudaGetLastError(), cudaSuccess);
  EXPECT(cudaDeviceSynchronize(), cudaSuccess);
}

static int verdict() {
  if (failures == 0) puts("PASSED");
  return failures != 0;
}
