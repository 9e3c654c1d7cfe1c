// The reduction problem: the sum of the squares of a long array.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Reduction {
  int count = sized(1 << 23, 1 << 26);
  std::vector<float> values = noise<float>(count, 1);

  bool solved_by(const std::vector<float>& out) const {
    double sum = 0;
    for (const double value : values) sum += value * value;
    return matches(out, [&](int) { return sum; }, 1e-3);
  }
};

}  // namespace cuferry::bench
