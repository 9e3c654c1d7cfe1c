// The OpenMP twin of scan.cu, in the same three steps, with parts of a size that suits a CPU.
#include "bench/kinds/scan.hpp"

#include <numeric>

using namespace cuferry::bench;

constexpr int part = 1 << 14;

static int scan_part(int* out, const int* values) {
  int sum = 0;
#pragma omp simd reduction(inscan, + : sum)
  for (int i = 0; i < part; ++i) {
    sum += values[i];
#pragma omp scan inclusive(sum)
    out[i] = sum;
  }
  return sum;
}

static void scan(int* out, const int* values, int parts) {
  std::vector<int> totals(parts);
#pragma omp parallel for
  for (int p = 0; p < parts; ++p) totals[p] = scan_part(out + p * part, values + p * part);
  std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), 0);
#pragma omp parallel for
  for (int p = 0; p < parts; ++p) {
    const int before = totals[p];
#pragma omp simd
    for (int i = p * part; i < (p + 1) * part; ++i) out[i] += before;
  }
}

int main() {
  const Scan problem;
  std::vector<int> out(problem.count);
  const double time = time_on_host([&] { scan(out.data(), problem.values.data(), problem.count / part); });
  return report(time, problem.solved_by(out));
}
