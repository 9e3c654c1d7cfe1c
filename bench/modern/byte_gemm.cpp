// The OpenMP twin of byte_gemm.cu: eight dot products at once, of bytes that are first widened to 16 bits.
#include "bench/modern/byte_gemm.hpp"

using namespace cuferry::bench;

static void multiply(int* out, short* a, short* b, const ByteGemm& problem) {
  const int side = problem.side;
  std::copy(problem.a.begin(), problem.a.end(), a);
  std::copy(problem.b.begin(), problem.b.end(), b);
#pragma omp parallel for
  for (int y = 0; y < side; y += 4) {
    for (int x = 0; x < side; x += 2) {
      const short *rows = a + y * side, *columns = b + x * side;
      int sums[8] = {};
      for (int k = 0; k < side; ++k) {
        for (int i = 0; i < 8; ++i) sums[i] += rows[i / 2 * side + k] * columns[i % 2 * side + k];
      }
      for (int i = 0; i < 8; ++i) out[(y + i / 2) * side + x + i % 2] = sums[i];
    }
  }
}

int main() {
  const ByteGemm problem;
  std::vector<int> out(problem.a.size());
  std::vector<short> a(out.size()), b(out.size());
  const double time = time_on_host([&] { multiply(out.data(), a.data(), b.data(), problem); });
  return report(time, problem.solved_by(out));
}
