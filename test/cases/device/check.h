// What the programs in this folder share: checks that work on both sides, and the verdict.
#pragma once

#include <cstdio>
#include <cstdlib>

static __device__ int device_failures;
static int host_failures;

static __host__ __device__ __noinline__ void report_failure(int line, double got, double want) {
#ifdef __CUDA_ARCH__
  if (atomicAdd(&device_failures, 1) < 40)
    printf("line %d, thread %d: %.17g, not %.17g\n", line, threadIdx.x, got, want);
#else
  if (host_failures++ < 40) printf("line %d, host: %.17g, not %.17g\n", line, got, want);
#endif
}

template <class T, class U>
__host__ __device__ void check_equal(int line, T got, U want) {
  if (!(got == static_cast<T>(want)) && (got == got || want == want)) report_failure(line, got, want);
}

static __host__ __device__ inline void check_near(int line, double got, double want, double tolerance) {
  if (!(got == want || fabs(got - want) <= tolerance)) report_failure(line, got, want);
}

#define CHECK(...) check_equal(__LINE__, bool(__VA_ARGS__), true)
#define CHECK_EQUAL(got, want) check_equal(__LINE__, got, want)
#define CHECK_NEAR(got, want, tolerance) check_near(__LINE__, got, want, tolerance)
#define CHECK_CUDA(call) check_equal(__LINE__, int(call), 0)

// Zeroed memory for both sides, kept until the program ends.
template <class T>
T* managed(size_t count) {
  T* memory = nullptr;
  CHECK_CUDA(cudaMallocManaged(&memory, count * sizeof(T)));
  memset(static_cast<void*>(memory), 0, count * sizeof(T));
  return memory;
}

// Well-mixed bits.
static __host__ __device__ inline unsigned long long scramble(unsigned long long n) {
  n = (n + 1) * 0x9e3779b97f4a7c15;
  n = (n ^ n >> 31) * 0xd6e8feb86659fd93;
  return n ^ n >> 32;
}

static inline void finish_kernels() {
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaDeviceSynchronize());
}

static inline int verdict() {
  finish_kernels();
  int failures = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&failures, device_failures, sizeof failures));
  if (failures + host_failures != 0) return 1;
  puts("PASSED");
  return 0;
}
