// The scan problem: the inclusive prefix sums of a long array.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Scan {
  int count = sized(1 << 22, 1 << 25);
  std::vector<int> values = noise<int>(count, 1, 16);

  bool solved_by(const std::vector<int>& out) const {
    int sum = 0;
    return matches(out, [&](int i) { return sum += values[i]; });
  }
};

}  // namespace cuferry::bench
