// Runs the faulty kernel that the argument names, and prints CUDA's error.
#include <cassert>
#include <cstdio>
#include <string>

__global__ void too_few_arrive() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1, 64;");
  __syncthreads();
}

__global__ void warp_against_block() {
  if (threadIdx.x == 0) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

__global__ void write_to(int* nowhere) { nowhere[threadIdx.x] = 1; }
__global__ void write_from(int* nowhere) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 37) nowhere[i] = 1;
}
__global__ void assert_small() { assert(threadIdx.x < 62); }

__device__ int descend(int depth) {
  __syncthreads();
  return depth ? descend(depth - 1) ^ descend(depth / 1000000) : 1;
}
__global__ void recurse(int depth) { printf("%d\n", descend(depth)); }

int main(int, char** arguments) {
  const std::string name = arguments[1];
  if (name == "too_few_arrive") too_few_arrive<<<4, 96>>>();
  if (name == "warp_against_block") warp_against_block<<<1, 64>>>();
  if (name == "write_to") write_to<<<4, 64>>>(nullptr);
  if (name == "write_from") write_from<<<64, 1>>>(nullptr);
  if (name == "assert_small") assert_small<<<1, 64>>>();
  if (name == "recurse") recurse<<<1, 2>>>(900000);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
