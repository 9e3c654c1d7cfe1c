// The OpenMP twin of histogram.cu: private bins for each thread. Scattered increments do not vectorise.
#include "bench/kinds/histogram.hpp"

using namespace cuferry::bench;

static void count_bytes(unsigned* out, const unsigned char* bytes, int count) {
  std::fill_n(out, Histogram::bins, 0);
#pragma omp parallel for reduction(+ : out[ : Histogram::bins])
  for (int i = 0; i < count; ++i) ++out[bytes[i]];
}

int main() {
  const Histogram problem;
  std::vector<unsigned> out(Histogram::bins);
  const double time = time_on_host([&] { count_bytes(out.data(), problem.bytes.data(), problem.count); });
  return report(time, problem.solved_by(out));
}
