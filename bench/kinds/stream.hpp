// The streaming problem: out = a + scale * b, bound by memory bandwidth.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Stream {
  static constexpr float scale = 1.5F;
  int count = sized(1 << 23, 1 << 25);
  std::vector<float> a = noise<float>(count, 1), b = noise<float>(count, 2);

  bool solved_by(const std::vector<float>& out) const {
    return matches(out, [&](int i) { return a[i] + scale * b[i]; }, 1e-6);
  }
};

}  // namespace cuferry::bench
