// The OpenMP twin of rows.cu.
#include "bench/styles/rows.hpp"

using namespace cuferry::bench;

static void sum_rows(float* out, const float* matrix, int rows, int columns) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const float* values = matrix + static_cast<size_t>(row) * columns;
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < columns; ++i) sum += values[i];
    out[row] = sum;
  }
}

int main() {
  const Rows problem;
  std::vector<float> out(problem.rows);
  const double time = time_on_host([&] { sum_rows(out.data(), problem.matrix.data(), problem.rows, problem.columns); });
  return report(time, problem.solved_by(out));
}
