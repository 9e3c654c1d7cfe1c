// Checks for the runtime's cases. Each reports its mismatch and goes on, so that one run on a GPU shows them all.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

static int failures = 0;

static void expect_equal(int line, const char* text, long long got, long long wanted) {
  if (got == wanted) return;
  printf("line %d: %s gave %lld, expected %lld\n", line, text, got, wanted);
  fflush(stdout);
  ++failures;
}

#define EXPECT(value, wanted) expect_equal(__LINE__, #value, (long long)(value), (long long)(wanted))
#define CHECK(condition) EXPECT(!!(condition), true)
#define OK(call) EXPECT(call, 0)
#define FAILS(call, code) (EXPECT(call, code), (void)cudaGetLastError())

template <class T>
T* device_array(size_t count) {
  T* pointer = nullptr;
  OK(cudaMalloc(&pointer, count * sizeof(T)));
  OK(cudaMemset(pointer, 0, count * sizeof(T)));
  OK(cudaDeviceSynchronize());
  return pointer;
}

template <class T>
T fetch(const T* pointer) {
  T value{};
  OK(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDefault));
  return value;
}

static int verdict() {
  puts(failures ? "FAILED" : "PASSED");
  return failures != 0;
}
