// The OpenMP twin of stencil.cu.
#include "bench/kinds/stencil.hpp"

using namespace cuferry::bench;

static void smooth(float* out, const float* in, int side) {
#pragma omp parallel for
  for (int y = 1; y < side - 1; ++y) {
#pragma omp simd
    for (int i = y * side + 1; i < (y + 1) * side - 1; ++i) {
      out[i] = 0.5F * in[i] + 0.125F * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
    }
  }
}

int main() {
  const Stencil problem;
  std::vector<float> out(problem.grid.size());
  const double time = time_on_host([&] { smooth(out.data(), problem.grid.data(), problem.side); });
  return report(time, problem.solved_by(out));
}
