// Uses the runtime before main and after it, from the program's operator new, and exits under a kernel that never ends.
#include <cstdio>
#include <cstdlib>

__global__ void increment(int* value) { ++*value; }
__global__ void forever(volatile int* flag) {
  while (*flag == 0) {
  }
}

void* operator new(size_t size) {
  void* block = nullptr;
  if (cudaMallocManaged(&block, size)) abort();
  return block;
}

struct Global {
  Global() {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    increment<<<1, 1, 0, stream>>>(value);
  }
  ~Global() {
    increment<<<1, 1, 0, stream>>>(value);
    puts(cudaStreamSynchronize(stream) == cudaSuccess && *value == 2 ? "PASSED" : "FAILED");
  }
  int* value = new int(0);
  cudaStream_t stream;
} global;

int main() { forever<<<1, 1>>>(new int(0)); }
