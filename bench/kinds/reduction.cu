// Reduction: a grid-stride loop, shuffles within each warp, and one atomic addition a block.
#include "bench/kinds/reduction.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = 256, items_per_thread = 16;

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum_squares(float* out, const float* values, int count) {
  __shared__ float warp_sums[block / 32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    sum += values[i] * values[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < block / 32 ? warp_sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

int main() {
  const Reduction problem;
  DeviceArray<float> values(problem.values), out(1);
  const int grid = blocks_for(problem.count, block * items_per_thread);
  const double time = time_on_device([&] {
    out.clear();
    sum_squares<<<grid, block>>>(out.data(), values.data(), problem.count);
  });
  return report(time, problem.solved_by(out.to_host()));
}
