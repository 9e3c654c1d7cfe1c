// The OpenMP twin of half_chain.cu: four vectors at once. It rounds to float and then to half, so a few of its results
// are not the nearest ones.
#include "bench/modern/half_chain.hpp"

using namespace cuferry::bench;

static void iterate(HalfBits* out, const HalfBits* a, const HalfBits* b, int count, int steps) {
#pragma omp parallel for
  for (int i = 0; i < count; i += 32) {
    Floats factors[4], terms[4], x[4];
    for (int j = 0; j < 4; ++j) factors[j] = load_halves(a + i + 8 * j), x[j] = terms[j] = load_halves(b + i + 8 * j);
    for (int step = 0; step < steps; ++step) {
      for (int j = 0; j < 4; ++j) x[j] = round_to_halves(x[j] * factors[j] + terms[j]);
    }
    for (int j = 0; j < 4; ++j) store_halves(out + i + 8 * j, x[j]);
  }
}

int main() {
  const HalfChain problem;
  std::vector<HalfBits> out(problem.count);
  const double time =
      time_on_host([&] { iterate(out.data(), problem.a.data(), problem.b.data(), problem.count, problem.steps); });
  return report(time, problem.solved_by(out, 1e-2));
}
