// Other ways to write bench/kinds/matmul.cu.
#include "bench/kinds/matmul.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__global__ void untiled(float* out, const float* a, const float* b, int side) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= side || column >= side) return;
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
  out[row * side + column] = sum;
}

__global__ void guarded(float* out, const float* a, const float* b, int side) {
  __shared__ float a_tile[16][16], b_tile[16][16];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int t = 0; t < (side + 15) / 16; ++t) {
    a_tile[y][x] = row < side && t * 16 + x < side ? a[row * side + t * 16 + x] : 0;
    b_tile[y][x] = column < side && t * 16 + y < side ? b[(t * 16 + y) * side + column] : 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (row < side && column < side) out[row * side + column] = sum;
}

// Each thread makes 2 x 2 neighbouring results.
__global__ void in_registers(float* out, const float* a, const float* b, int side) {
  __shared__ float a_tile[32][32], b_tile[32][32];
  const int x = threadIdx.x % 16 * 2, y = threadIdx.x / 16 * 2;
  a += blockIdx.y * 32 * side, b += blockIdx.x * 32, out += blockIdx.y * 32 * side + blockIdx.x * 32;
  float sums[2][2] = {};
  for (int start = 0; start < side; start += 32) {
    for (int i = threadIdx.x; i < 32 * 32; i += blockDim.x) {
      a_tile[i / 32][i % 32] = a[i / 32 * side + start + i % 32];
      b_tile[i / 32][i % 32] = b[(start + i / 32) * side + i % 32];
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k) {
      for (int i = 0; i < 4; ++i) sums[i / 2][i % 2] += a_tile[y + i / 2][k] * b_tile[k][x + i % 2];
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) out[(y + i / 2) * side + x + i % 2] = sums[i / 2][i % 2];
}

int main() {
  const Matmul problem;
  const int side = problem.side;
  DeviceArray<float> a(problem.a), b(problem.b);
  const auto style = [&](const char* name, auto kernel, int tile, dim3 block) {
    measure_style<float>(name, problem, side * side, [&](auto& out) {
      kernel<<<dim3(side / tile, side / tile), block>>>(out.data(), a.data(), b.data(), side);
    });
  };
  style("untiled", untiled, 16, {16, 16});
  style("16x16", guarded, 16, {16, 16});
  style("registers", in_registers, 32, 256);
}
