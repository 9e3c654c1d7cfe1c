// nvcc: -std=c++17
// A heap that many threads share and that is whole again afterwards; barriers for part of a block; exit.
#include <cstdio>

constexpr int threads = 192;
__device__ unsigned char* blocks[threads];
__managed__ int wrong;

__device__ int size_for(int thread) { return 1 + thread * 37 % 300; }

__global__ void take() {
  unsigned char* block = blocks[threadIdx.x] = static_cast<unsigned char*>(malloc(size_for(threadIdx.x)));
  if (!block || size_t(block) % 16 != 0) atomicAdd(&wrong, 1);
  if (block) memset(block, threadIdx.x, size_for(threadIdx.x));
}

__global__ void check_and_free() {
  const int other = threads - 1 - threadIdx.x;
  if (blocks[other][0] != other || blocks[other][size_for(other) - 1] != other) atomicAdd(&wrong, 10);
  free(blocks[other]);
}

__global__ void take_large() {
  for (int round = 0; round < 3; ++round) {
    void* most = malloc(3 << 20);
    if (!most || malloc(1 << 30)) wrong += 100;
    free(most);
  }
}

// The first 64 threads produce, the next 64 consume, and the odd ones of the rest leave early.
__global__ void hand_over() {
  __shared__ int slots[64];
  const int thread = threadIdx.x;
  for (int round = 0; round < 3 && thread < 128; ++round) {
    if (thread < 64) slots[thread] = round + thread;
    asm volatile("bar.sync 1, 128;" ::: "memory");
    if (thread >= 64 && slots[127 - thread] != round + 127 - thread) atomicAdd(&wrong, 1000);
    int votes;
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 70; bar.red.popc.u32 %0, 2, 128, p; }" : "=r"(votes) : "r"(thread) : "memory");
    if (votes != 70) atomicAdd(&wrong, 1000);
  }
  if (thread >= 128 && thread % 2) asm volatile("exit;");
  if (__syncthreads_count(thread >= 100) != 28 + 32) atomicAdd(&wrong, 1000000);
}

int main() {
  take<<<1, threads>>>();
  check_and_free<<<1, threads>>>();
  take_large<<<1, 1>>>();
  hand_over<<<1, threads>>>();
  const cudaError_t error = cudaDeviceSynchronize();
  if (error || wrong) return printf("%s, %d\n", cudaGetErrorName(error), wrong);
  puts("PASSED");
}
