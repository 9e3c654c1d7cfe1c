// The transcendental problem: a damped wave, with an exponential, a sine, a logarithm and a root for each element.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Transcendental {
  int count = sized(1 << 22, 1 << 25);
  std::vector<float> points = noise<float>(count, 1, 3);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int i) {
      const double x = points[i];
      return std::exp(-x) * std::sin(2 * x) + std::log(1 + x) / std::sqrt(1 + x * x);
    };
    return matches(out, expected, 1e-5, 13);
  }
};

}  // namespace cuferry::bench
