// The problem of a product of halves with sums of floats: square and row-major.
#pragma once

#include "bench/modern/float16.hpp"

namespace cuferry::bench {

struct Gemm {
  int side = sized(512, 2048);
  std::vector<HalfBits> a = half_noise(side * side, 1), b = half_noise(side * side, 2);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int i) {
      double sum = 0;
      for (int k = 0; k < side; ++k) sum += half_value(a[i / side * side + k]) * half_value(b[k * side + i % side]);
      return sum;
    };
    return matches(out, expected, 1e-4, side - 1);
  }
};

}  // namespace cuferry::bench
