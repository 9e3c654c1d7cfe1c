// The sum of each row of a matrix.
#pragma once

#include <numeric>

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Rows {
  int rows = sized(4096, 1 << 16);
  int columns = sized(1000, 4000);
  std::vector<float> matrix = noise<float>(static_cast<size_t>(rows) * columns, 1);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int row) {
      const auto first = matrix.begin() + static_cast<std::ptrdiff_t>(row) * columns;
      return std::accumulate(first, first + columns, 0.0);
    };
    return matches(out, expected, 1e-4);
  }
};

}  // namespace cuferry::bench
