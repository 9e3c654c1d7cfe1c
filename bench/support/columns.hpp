// Times a sum over each column of a matrix, with too few threads to hide a load's latency, and checks it on the host.
#pragma once

#include "bench/support/device.hpp"

namespace cuferry::bench {

template <class Term>
__global__ void add_terms(float* out, const float* matrix, int rows, int columns, Term term) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += term(matrix + row * columns + column);
  out[column] = sum;
}

// Elements are in [0, 1), and a term may also read the next one. Returns the program's exit status.
template <class Term>
int measure_columns(Term term, double tolerance) {
  const int rows = sized(64, 1024), columns = 8192;
  const std::vector<float> values = noise<float>(rows * columns + 1, 1);
  DeviceArray<float> matrix(values), out(columns);
  const double time =
      time_on_device([&] { add_terms<<<columns / 128, 128>>>(out.data(), matrix.data(), rows, columns, term); });
  const auto expected = [&](int column) {
    double sum = 0;
    for (int row = 0; row < rows; ++row) sum += term(&values[row * columns + column]);
    return sum;
  };
  return report(time, matches(out.to_host(), expected, tolerance, 31));
}

}  // namespace cuferry::bench
