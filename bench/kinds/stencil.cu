// Stencil: two-dimensional blocks, a thread for each point.
#include "bench/kinds/stencil.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void smooth(float* out, const float* in, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int i = y * side + x;
  out[i] = 0.5f * in[i] + 0.125f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

int main() {
  const Stencil problem;
  DeviceArray<float> in(problem.grid), out(problem.grid.size());
  out.clear();
  const dim3 block(32, 8), grid(blocks_for(problem.side, 32), blocks_for(problem.side, 8));
  const double time = time_on_device([&] { smooth<<<grid, block>>>(out.data(), in.data(), problem.side); });
  return report(time, problem.solved_by(out.to_host()));
}
