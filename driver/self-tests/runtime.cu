// nvcc:
// Symbols, streams, events, pinned and pitched memory, errors, and the capability that kernels are built for.
#include "check.cuh"

__constant__ int factors[4];

__global__ void scale(int* cells) { cells[threadIdx.x] *= factors[threadIdx.x % 4]; }

__global__ void architecture(int* out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__;
#endif
}

void check_streams() {
  const int values[] = {2, 3, 5, 7};
  REQUIRE(cudaMemcpyToSymbol(factors, values, sizeof values));
  Buffer<int> cells(64);
  int* pinned = nullptr;
  cudaStream_t first, second;
  cudaEvent_t scaled;
  REQUIRE(cudaMallocHost((void**)&pinned, 64 * sizeof(int)));
  REQUIRE(cudaStreamCreate(&first));
  REQUIRE(cudaStreamCreate(&second));
  REQUIRE(cudaEventCreate(&scaled));
  for (int i = 0; i < 64; ++i) pinned[i] = i;
  REQUIRE(cudaMemcpyAsync(cells.data(), pinned, 64 * sizeof(int), cudaMemcpyHostToDevice, first));
  scale<<<1, 64, 0, first>>>(cells.data());
  REQUIRE(cudaEventRecord(scaled, first));
  REQUIRE(cudaStreamWaitEvent(second, scaled, 0));
  scale<<<1, 64, 0, second>>>(cells.data());
  expect_each("two streams and an event", cells, [&](int i) { return i * values[i % 4] * values[i % 4]; });
}

void check_pitched_memory() {
  char rows[3][5] = {"abcd", "efgh", "ijkl"}, column[4] = {};
  char* pitched = nullptr;
  size_t pitch = 0;
  REQUIRE(cudaMallocPitch((void**)&pitched, &pitch, 5, 3));
  REQUIRE(cudaMemcpy2D(pitched, pitch, rows, 5, 5, 3, cudaMemcpyHostToDevice));
  REQUIRE(cudaMemcpy2D(column, 1, pitched + 2, pitch, 1, 3, cudaMemcpyDeviceToHost));
  EXPECT(column[0] == 'c' && column[1] == 'g' && column[2] == 'k');
}

int main() {
  check_streams();
  check_pitched_memory();
  cudaDeviceProp device;
  REQUIRE(cudaGetDeviceProperties(&device, 0));
  Buffer<int> built_for(1);
  architecture<<<1, 1>>>(built_for.data());
  const int cuda_arch = built_for.read()[0];
  EXPECT(cuda_arch >= 600 && cuda_arch <= 100 * device.major + 10 * device.minor);
  architecture<<<1, 2 * device.maxThreadsPerBlock>>>(built_for.data());
  expect("too large a block is an error", cudaGetLastError() != cudaSuccess);
  expect("reading an error clears it", cudaGetLastError() == cudaSuccess);
  return verdict();
}
