// The problem of a chain of fused multiplications in half precision: x = x * a + b, many times for each element.
#pragma once

#include "bench/modern/float16.hpp"

namespace cuferry::bench {

struct HalfChain {
  int count = sized(1 << 17, 1 << 24), steps = 64;
  std::vector<HalfBits> a = half_noise(count, 1), b = half_noise(count, 2);

  bool solved_by(const std::vector<HalfBits>& out, double tolerance) const {
    const auto expected = [&](int i) {
      double x = half_value(b[i]);
      for (int step = 0; step < steps; ++step) x = round_to_half(x * half_value(a[i]) + half_value(b[i]));
      return x;
    };
    std::vector<double> values(out.size());
    std::transform(out.begin(), out.end(), values.begin(), half_value);
    return matches(values, expected, tolerance, count / 16384 + 1);
  }
};

}  // namespace cuferry::bench
