// The stencil problem: one five-point smoothing step on a square grid whose border is zero.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Stencil {
  int side = sized(2048, 6144);
  std::vector<float> grid = noise<float>(side * side, 1);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int i) {
      const int x = i % side, y = i / side;
      if (std::min(x, y) == 0 || std::max(x, y) == side - 1) return 0.0;
      return grid[i] / 2.0 + (grid[i - side] + grid[i + side] + grid[i - 1] + grid[i + 1]) / 8.0;
    };
    return matches(out, expected, 1e-6);
  }
};

}  // namespace cuferry::bench
