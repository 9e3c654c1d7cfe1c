// The OpenMP twin of pricing.cu.
#include "bench/styles/pricing.hpp"

using namespace cuferry::bench;

static void price(double* out, const double* points, int count) {
#pragma omp parallel for simd
  for (int i = 0; i < count; ++i) out[i] = call_price(points[i]);
}

int main() {
  const Pricing problem;
  std::vector<double> out(problem.count);
  const double time = time_on_host([&] { price(out.data(), problem.points.data(), problem.count); });
  return report(time, problem.solved_by(out));
}
