// nvcc: -rdc=true
// Kernels that launch kernels, use streams, copy, allocate and ask about their device; and host code that takes the same functions' addresses.
#include <cstring>
#include <memory>

#include "check.h"

__global__ void add(int* cells, char scale, double offset) { cells[threadIdx.x] += scale * threadIdx.x + int(offset); }
__global__ void twice(int* cells) { cells[threadIdx.x] *= 2; }

__global__ void parent(int* cells) {
  twice<<<1, 16, 0, cudaStreamTailLaunch>>>(cells);
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  add<<<1, 8, 0, stream>>>(cells, 3, 1.0);
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaMemcpyAsync(cells + 8, cells, 8 * sizeof(int), cudaMemcpyDeviceToDevice, stream));
  CHECK_CUDA(cudaStreamDestroy(stream));

  add<<<1, 5000>>>(cells, 1, 1);
  CHECK(cudaGetLastError() != cudaSuccess && cudaGetLastError() == cudaSuccess);
  int lanes = 0, *heap = nullptr;
  CHECK_CUDA(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  CHECK_EQUAL(lanes, warpSize);
  CHECK_CUDA(cudaMalloc(&heap, 64));
  CHECK_CUDA(cudaFree(heap));
  CHECK_EQUAL(cudaMalloc(&heap, size_t(1) << 40), cudaErrorMemoryAllocation);
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
}

__global__ void with_shared_memory(int* cell) {
  __shared__ int table[5000];
  table[threadIdx.x] = *cell;
  __syncthreads();
  *cell = table[*cell];
}

struct Occupancy {
  int threads, shared_bytes, blocks;
};

__global__ void agree_with_host(Occupancy wanted, int devices, cudaError_t error, const char* text) {
  int blocks = -1, device = -1, count = -1;
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void*)with_shared_memory, wanted.threads, wanted.shared_bytes));
  CHECK_EQUAL(blocks, wanted.blocks);
  CHECK_CUDA(cudaGetDevice(&device) || cudaGetDeviceCount(&count));
  CHECK(device == devices - 1 && count == devices);
  CHECK_EQUAL(cudaDeviceGetAttribute(&count, cudaDevAttrWarpSize, devices), cudaErrorInvalidDevice);
  const char* own = cudaGetErrorString(error);
  while (*text && *own == *text) own++, text++;
  CHECK_EQUAL(*own, *text);
}

void check_queries() {
  int devices = 0, round = 0;
  CHECK_CUDA(cudaGetDeviceCount(&devices) || cudaSetDevice(devices - 1));
  const cudaError_t errors[] = {cudaSuccess, cudaErrorInvalidValue, cudaErrorLaunchOutOfResources, cudaError_t(1000)};
  for (Occupancy wanted : {Occupancy{32, 0}, {100, 10000}, {1024, 0}, {2048, 0}}) {
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&wanted.blocks, with_shared_memory, wanted.threads, wanted.shared_bytes));
    const cudaError_t error = errors[round++];
    agree_with_host<<<1, 1>>>(wanted, devices, error, strcpy(managed<char>(200), cudaGetErrorString(error)));
  }
  finish_kernels();
}

int main() {
  const std::unique_ptr<int, decltype(&cudaFree)> cells(managed<int>(16), cudaFree);
  const std::shared_ptr<int> spare(managed<int>(1), cudaFree);
  const std::unique_ptr<void, decltype(&free)> host(malloc(1), free);
  parent<<<1, 1>>>(cells.get());
  finish_kernels();
  for (int i = 0; i < 16; i++) CHECK_EQUAL(cells.get()[i], 2 * (3 * (i % 8) + 1));
  check_queries();
  return verdict();
}
