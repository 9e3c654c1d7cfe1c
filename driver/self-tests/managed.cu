// nvcc:
// Managed memory, which the host and a kernel write in turn.
#include "check.cuh"

__global__ void count(int* cells) { atomicAdd(cells + threadIdx.x % 2, 1); }

int main() {
  int* cells = nullptr;
  REQUIRE(cudaMallocManaged((void**)&cells, 2 * sizeof(int), cudaMemAttachGlobal));
  cells[0] = 5;
  cells[1] = 7;
  count<<<8, 128>>>(cells);
  REQUIRE(cudaDeviceSynchronize());
  EXPECT(cells[0] == 517 && cells[1] == 519);
  return verdict();
}
