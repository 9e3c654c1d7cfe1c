// Histogram: atomics on a block's own bins in shared memory, then on the global ones.
#include "bench/kinds/histogram.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = Histogram::bins, items_per_thread = 64;

__global__ void count_bytes(unsigned* out, const unsigned char* bytes, int count) {
  __shared__ unsigned counts[Histogram::bins];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[bytes[i]], 1u);
  }
  __syncthreads();
  atomicAdd(&out[threadIdx.x], counts[threadIdx.x]);
}

int main() {
  const Histogram problem;
  DeviceArray<unsigned char> bytes(problem.bytes);
  DeviceArray<unsigned> out(Histogram::bins);
  const int grid = blocks_for(problem.count, block * items_per_thread);
  const double time = time_on_device([&] {
    out.clear();
    count_bytes<<<grid, block>>>(out.data(), bytes.data(), problem.count);
  });
  return report(time, problem.solved_by(out.to_host()));
}
