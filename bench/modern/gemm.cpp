// The OpenMP twin of gemm.cu: blocks of sums in vector registers, and a panel of B that stays in the cache.
#include "bench/modern/gemm.hpp"

using namespace cuferry::bench;

static void multiply(float* out, float* wide_a, const HalfBits* a, const HalfBits* b, int side) {
#pragma omp parallel
  {
#pragma omp for
    for (int row = 0; row < side; ++row) {
      widen_halves(wide_a + row * side, a + row * side, side);
      std::fill_n(out + row * side, side, 0.0f);
    }
    std::vector<HalfBits> panel(side * 16);
#pragma omp for
    for (int x = 0; x < side; x += 16) {
      for (int k = 0; k < side; ++k) std::copy_n(b + k * side + x, 16, &panel[k * 16]);
      for (int y = 0; y < side; y += 4)
        add_block(out + y * side + x, side, wide_a + y * side, side, &panel[0], 16, side);
    }
  }
}

int main() {
  const Gemm problem;
  std::vector<float> out(problem.a.size()), wide_a(problem.a.size());
  const double time =
      time_on_host([&] { multiply(out.data(), wide_a.data(), problem.a.data(), problem.b.data(), problem.side); });
  return report(time, problem.solved_by(out));
}
