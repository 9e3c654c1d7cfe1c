// Other ways to write bench/kinds/stencil.cu.
#include "bench/kinds/stencil.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__global__ void guarded(float* out, const float* in, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < side - 1 && y > 0 && y < side - 1) {
    out[y * side + x] = 0.5f * in[y * side + x] + 0.125f * (in[y * side + x - 1] + in[y * side + x + 1] +
                                                            in[(y - 1) * side + x] + in[(y + 1) * side + x]);
  }
}

__global__ void flat(float* out, const float* in, int side) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % side, y = i / side;
  if (x == 0 || y == 0 || x == side - 1 || y >= side - 1) return;
  out[i] = 0.5f * in[i] + 0.125f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

__global__ void clamped(float* out, const float* in, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  const auto at = [&](int u, int v) { return in[min(max(v, 0), side - 1) * side + min(max(u, 0), side - 1)]; };
  const float value = 0.5f * at(x, y) + 0.125f * (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1));
  out[y * side + x] = x == 0 || y == 0 || x == side - 1 || y == side - 1 ? 0 : value;
}

__global__ void with_halo(float* out, const float* in, int side) {
  __shared__ float tile[18][18];
  const int u = threadIdx.x + 1, v = threadIdx.y + 1;
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * side + x;
  if (x < side && y < side) {
    tile[v][u] = in[i];
    if (threadIdx.x == 0 && x > 0) tile[v][0] = in[i - 1];
    if (threadIdx.x == 15 && x < side - 1) tile[v][17] = in[i + 1];
    if (threadIdx.y == 0 && y > 0) tile[0][u] = in[i - side];
    if (threadIdx.y == 15 && y < side - 1) tile[17][u] = in[i + side];
  }
  __syncthreads();
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  out[i] = 0.5f * tile[v][u] + 0.125f * (tile[v][u - 1] + tile[v][u + 1] + tile[v - 1][u] + tile[v + 1][u]);
}

__global__ void loaded_in_a_loop(float* out, const float* in, int side) {
  __shared__ float tile[18][18];
  for (int k = threadIdx.y * blockDim.x + threadIdx.x; k < 18 * 18; k += blockDim.x * blockDim.y) {
    const int x = blockIdx.x * 16 + k % 18 - 1, y = blockIdx.y * 16 + k / 18 - 1;
    tile[k / 18][k % 18] = x >= 0 && x < side && y >= 0 && y < side ? in[y * side + x] : 0;
  }
  __syncthreads();
  const int u = threadIdx.x + 1, v = threadIdx.y + 1;
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  out[y * side + x] = 0.5f * tile[v][u] + 0.125f * (tile[v][u - 1] + tile[v][u + 1] + tile[v - 1][u] + tile[v + 1][u]);
}

int main() {
  const Stencil problem;
  const int side = problem.side;
  DeviceArray<float> in(problem.grid);
  const auto style = [&](const char* name, auto kernel, dim3 block) {
    const dim3 grid = block.y == 1 ? dim3(blocks_for(side * side, block.x))
                                   : dim3(blocks_for(side, block.x), blocks_for(side, block.y));
    measure_style<float>(name, problem, side * side,
                         [&](auto& out) { kernel<<<grid, block>>>(out.data(), in.data(), side); });
  };
  style("16x16", guarded, {16, 16});
  style("8x8", guarded, {8, 8});
  style("flat", flat, 256);
  style("clamped", clamped, {32, 8});
  style("halo", with_halo, {16, 16});
  style("halo_loop", loaded_in_a_loop, {16, 16});
}
