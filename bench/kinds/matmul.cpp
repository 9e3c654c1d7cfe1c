// The OpenMP twin of matmul.cu: the same tiles, with one row of a tile's sums in vector registers.
#include "bench/kinds/matmul.hpp"

using namespace cuferry::bench;

constexpr int tile = Matmul::tile;

static void multiply_tile(float* out, const float* a, const float* b, int side) {
  float sums[tile][tile] = {};
  for (int start = 0; start < side; start += tile) {
    for (int y = 0; y < tile; ++y) {
#pragma omp simd
      for (int x = 0; x < tile; ++x) {
        float sum = sums[y][x];
#pragma GCC unroll 32
        for (int k = 0; k < tile; ++k) sum += a[y * side + start + k] * b[(start + k) * side + x];
        sums[y][x] = sum;
      }
    }
  }
  for (int y = 0; y < tile; ++y) std::copy_n(sums[y], tile, out + y * side);
}

static void multiply(float* out, const float* a, const float* b, int side) {
#pragma omp parallel for collapse(2)
  for (int row = 0; row < side; row += tile) {
    for (int column = 0; column < side; column += tile) {
      multiply_tile(out + row * side + column, a + row * side, b + column, side);
    }
  }
}

int main() {
  const Matmul problem;
  std::vector<float> out(problem.a.size());
  const double time = time_on_host([&] { multiply(out.data(), problem.a.data(), problem.b.data(), problem.side); });
  return report(time, problem.solved_by(out));
}
