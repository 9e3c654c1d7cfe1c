// Kernels whose Arm instructions are read.
#include <cuda_fp16.h>

extern "C" {

__global__ void wait_for_flag(volatile int* flag, const int* data, int* out) {
  while (!*flag) {
  }
  out[threadIdx.x] = *data;
}

__global__ void raise_flag(volatile int* flag, int* data) {
  data[threadIdx.x] = 1;
  *flag = 1;
}

__global__ void fence_between_stores(int* first, int* second) {
  first[threadIdx.x] = 1;
  __threadfence();
  second[threadIdx.x] = 2;
}

__global__ void take_lock(int* lock, int* out) { out[threadIdx.x] = atomicCAS(lock + threadIdx.x, 0, 1); }

__global__ void give_up_lock(int* lock) { atomicExch(lock + threadIdx.x, 0); }

__global__ void take_ticket(int* next, int* out) { out[threadIdx.x] = atomicAdd(next, 1); }

__global__ void load_relaxed(const int* flag, int* out) {
  asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(out[threadIdx.x]) : "l"(flag) : "memory");
}

__global__ void within_block(int* out) {
  __shared__ int count;
  __shared__ volatile int cells[32];
  cells[threadIdx.x] = atomicAdd(&count, 1);
  __threadfence_block();
  out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

__global__ void floats(float* x, float a, int n) {
  float sum = x[threadIdx.x];
  for (int i = 0; i < n; ++i) sum = sum * sum + a;
  x[threadIdx.x] = sum;
}

__global__ void halves(__half2* x, __half2 a, int n) {
  __half2 sum = x[threadIdx.x];
  for (int i = 0; i < n; ++i) sum = __hfma2(sum, sum, a);
  x[threadIdx.x] = sum;
}

__global__ void bytes(int* x, int a, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum = __dp4a(x[i * 32 + threadIdx.x], a, sum);
  x[threadIdx.x] = sum;
}
}
