// nvcc: -rdc=true
// Kernels that launch kernels, use streams, copy and allocate; and host code that takes the same functions' addresses.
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
}

int main() {
  const std::unique_ptr<int, decltype(&cudaFree)> cells(managed<int>(16), cudaFree);
  const std::shared_ptr<int> spare(managed<int>(1), cudaFree);
  const std::unique_ptr<void, decltype(&free)> host(malloc(1), free);
  parent<<<1, 1>>>(cells.get());
  finish_kernels();
  for (int i = 0; i < 16; i++) CHECK_EQUAL(cells.get()[i], 2 * (3 * (i % 8) + 1));
  return verdict();
}
