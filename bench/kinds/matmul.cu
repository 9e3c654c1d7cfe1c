// Matrix product: tiles in shared memory, with two barriers a step.
#include "bench/kinds/matmul.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int tile = Matmul::tile;

__global__ void multiply(float* out, const float* a, const float* b, int side) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    a_tile[y][x] = a[row * side + start + x];
    b_tile[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  out[row * side + column] = sum;
}

int main() {
  const Matmul problem;
  DeviceArray<float> a(problem.a), b(problem.b), out(problem.a.size());
  const dim3 block(tile, tile), grid(problem.side / tile, problem.side / tile);
  const double time = time_on_device([&] { multiply<<<grid, block>>>(out.data(), a.data(), b.data(), problem.side); });
  return report(time, problem.solved_by(out.to_host()));
}
