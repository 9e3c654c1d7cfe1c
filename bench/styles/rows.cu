// Ways for a warp, or a block, to sum a row.
#include "bench/styles/rows.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__device__ float sum_down(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__device__ float sum_across(float value) {
  for (int mask = 16; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask);
  return value;
}

__global__ void flat_warps(float* out, const float* matrix, int rows, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int i = lane; i < columns; i += 32) sum += matrix[row * columns + i];
  sum = sum_down(sum);
  if (lane == 0) out[row] = sum;
}

__global__ void stacked_warps(float* out, const float* matrix, int rows, int columns) {
  for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < rows; row += gridDim.x * blockDim.y) {
    const float* values = matrix + static_cast<size_t>(row) * columns;
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += values[i];
    sum = sum_across(sum);
    if (threadIdx.x == 0) out[row] = sum;
  }
}

__global__ void tested_inside(float* out, const float* matrix, int /*rows*/, int columns) {
  const float* values = matrix + static_cast<size_t>(blockIdx.x) * columns;
  float sum = 0;
  for (int first = 0; first < columns; first += warpSize) {
    if (first + threadIdx.x < columns) sum += values[first + threadIdx.x];
  }
  sum = sum_across(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void whole_block(float* out, const float* matrix, int /*rows*/, int columns) {
  __shared__ float sums[32];
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += matrix[blockIdx.x * columns + i];
  sum = sum_down(sum);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = sum_down(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

int main() {
  const Rows problem;
  const int rows = problem.rows;
  DeviceArray<float> matrix(problem.matrix);
  const auto style = [&](const char* name, auto kernel, int grid, dim3 block) {
    measure_style<float>(name, problem, rows,
                         [&](auto& out) { kernel<<<grid, block>>>(out.data(), matrix.data(), rows, problem.columns); });
  };
  style("warp", flat_warps, blocks_for(rows, 8), 256);
  style("32x4", stacked_warps, 256, {32, 4});
  style("tested_inside", tested_inside, rows, 32);
  style("block", whole_block, rows, 128);
}
