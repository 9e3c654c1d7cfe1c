// Other ways to write bench/kinds/reduction.cu.
#include "bench/kinds/reduction.hpp"
#include "bench/styles/style.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

using namespace cuferry::bench;

namespace cg = cooperative_groups;

__device__ float warp_sum(float value) {
  for (int mask = warpSize / 2; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask);
  return value;
}

__device__ float own_share(const float* values, int first, int count, int threads) {
  float sum = 0;
  for (int i = first; i < count; i += threads) sum += values[i] * values[i];
  return sum;
}

__global__ void tree(float* out, const float* values, int count) {
  extern __shared__ float sums[];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  sums[t] = i < count ? values[i] * values[i] : 0;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, sums[0]);
}

__global__ void one_each(float* out, const float* values, int count) {
  __shared__ float sums[32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  float sum = warp_sum(i < count ? values[i] * values[i] : 0);
  if (lane == 0) sums[warp] = sum;
  __syncthreads();
  sum = threadIdx.x < blockDim.x / warpSize ? sums[lane] : 0;
  if (warp == 0) sum = warp_sum(sum);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

__global__ void in_rows(float* out, const float* values, int count) {
  const int size = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;
  const float sum = warp_sum(own_share(values, blockIdx.x * size + t, count, gridDim.x * size));
  if (t % 32 == 0) atomicAdd(out, sum);
}

__global__ void with_groups(float* out, const float* values, int count) {
  const cg::grid_group grid = cg::this_grid();
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const float sum = cg::reduce(warp, own_share(values, grid.thread_rank(), count, grid.size()), cg::plus<float>());
  if (warp.thread_rank() == 0) atomicAdd(out, sum);
}

__global__ void in_fours(float* out, const float* values, int count) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 4; i += gridDim.x * blockDim.x) {
    const float4 v = reinterpret_cast<const float4*>(values)[i];
    sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  sum = warp_sum(sum);
  if ((threadIdx.x & 31) == 0) atomicAdd(out, sum);
}

int main() {
  const Reduction problem;
  const int n = problem.count;
  DeviceArray<float> values(problem.values);
  const auto style = [&](const char* name, auto kernel, int grid, dim3 block) {
    measure_style<float>(name, problem, 1, [&](auto& out) {
      out.clear();
      kernel<<<grid, block, 1024>>>(out.data(), values.data(), n);
    });
  };
  style("tree", tree, n / 256, 256);
  style("one_each", one_each, n / 256, 256);
  style("grid_stride", in_rows, 128, 256);
  style("16x16", in_rows, 1024, {16, 16});
  style("groups", with_groups, 1024, 256);
  style("float4", in_fours, 512, 256);
}
