// The n-body problem: each body's acceleration from all the others, with softened gravity.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

// Input and output are planes of `count` values: x, y, z, and in the input also mass.
struct NBody {
  static constexpr float softening = 0.01F;
  int count = sized(4096, 33792);
  std::vector<float> bodies = noise<float>(4 * count, 1);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int element) {
      const auto offset = [&](int axis, int j) {
        return bodies[axis * count + j] - bodies[axis * count + element % count];
      };
      double sum = 0;
      for (int j = 0; j < count; ++j) {
        double squared = softening;
        for (int axis = 0; axis < 3; ++axis) squared += offset(axis, j) * offset(axis, j);
        sum += offset(element / count, j) * bodies[3 * count + j] / (squared * std::sqrt(squared));
      }
      return sum;
    };
    return matches(out, expected, 2e-3, count / 32 + 1);
  }
};

}  // namespace cuferry::bench
