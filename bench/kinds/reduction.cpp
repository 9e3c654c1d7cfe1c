// The OpenMP twin of reduction.cu. It sums in chunks, as the kernel does, or the float total would lose digits.
#include "bench/kinds/reduction.hpp"

using namespace cuferry::bench;

static float sum_squares(const float* values, int count) {
  constexpr int chunk = 4096;
  float total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int start = 0; start < count; start += chunk) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = start; i < start + chunk; ++i) sum += values[i] * values[i];
    total += sum;
  }
  return total;
}

int main() {
  const Reduction problem;
  std::vector<float> out(1);
  const double time = time_on_host([&] { out[0] = sum_squares(problem.values.data(), problem.count); });
  return report(time, problem.solved_by(out));
}
