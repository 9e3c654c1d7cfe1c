// The OpenMP twin of transcendental.cu. Under -ffast-math, g++ calls glibc's vector functions.
#include "bench/kinds/transcendental.hpp"

using namespace cuferry::bench;

static void wave(float* out, const float* points, int count) {
#pragma omp parallel for simd
  for (int i = 0; i < count; ++i) {
    const float x = points[i];
    out[i] = expf(-x) * sinf(2 * x) + logf(1 + x) / sqrtf(1 + x * x);
  }
}

int main() {
  const Transcendental problem;
  std::vector<float> out(problem.count);
  const double time = time_on_host([&] { wave(out.data(), problem.points.data(), problem.count); });
  return report(time, problem.solved_by(out));
}
