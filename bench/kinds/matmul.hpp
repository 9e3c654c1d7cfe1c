// The matrix product problem: square, row-major, with a side that is a multiple of the tile.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Matmul {
  static constexpr int tile = 32;
  int side = sized(544, 2080);
  std::vector<float> a = noise<float>(side * side, 1), b = noise<float>(side * side, 2);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int i) {
      double sum = 0;
      for (int k = 0; k < side; ++k) sum += a[i / side * side + k] * b[k * side + i % side];
      return sum;
    };
    return matches(out, expected, 1e-4, side - 1);
  }
};

}  // namespace cuferry::bench
