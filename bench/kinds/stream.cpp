// The OpenMP twin of stream.cu.
#include "bench/kinds/stream.hpp"

using namespace cuferry::bench;

static void triad(float* out, const float* a, const float* b, float scale, int count) {
#pragma omp parallel for simd
  for (int i = 0; i < count; ++i) out[i] = a[i] + scale * b[i];
}

int main() {
  const Stream problem;
  std::vector<float> out(problem.count);
  const double time =
      time_on_host([&] { triad(out.data(), problem.a.data(), problem.b.data(), Stream::scale, problem.count); });
  return report(time, problem.solved_by(out));
}
