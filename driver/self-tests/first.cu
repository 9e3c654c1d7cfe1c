// The program that `cuferry doctor` builds and runs: a full block, shared memory, a barrier, shuffles and an atomic.
#include <cstdio>

constexpr int threads = 1024;
constexpr int blocks = 3;

__global__ void sum_reversed(unsigned* total) {
  __shared__ unsigned values[threads];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  unsigned value = values[threads - 1 - threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, value);
}

static bool failed(const char* what, cudaError_t error) {
  if (error != cudaSuccess) std::printf("%s: %s\n", what, cudaGetErrorString(error));
  return error != cudaSuccess;
}

int main() {
  cudaDeviceProp device;
  unsigned* total = nullptr;
  unsigned result = 0;
  if (failed("finding a device", cudaGetDeviceProperties(&device, 0))) return 1;
  std::printf("%s, compute capability %d.%d\n", device.name, device.major, device.minor);
  if (failed("allocating", cudaMalloc(&total, sizeof result))) return 1;
  if (failed("clearing", cudaMemset(total, 0, sizeof result))) return 1;
  sum_reversed<<<blocks, threads>>>(total);
  if (failed("launching", cudaGetLastError())) return 1;
  if (failed("copying", cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost))) return 1;
  const unsigned expected = blocks * threads * (threads - 1) / 2;
  if (result != expected) {
    std::printf("the sum is %u, not %u\n", result, expected);
    return 1;
  }
  std::puts("PASSED");
}
