// The problem of a product of signed bytes: square, with A by rows and B by columns.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct ByteGemm {
  int side = sized(512, 2048);
  std::vector<std::int8_t> a = bytes(1), b = bytes(2);

  std::vector<std::int8_t> bytes(uint64_t seed) const {
    const std::vector<std::uint8_t> values = noise<std::uint8_t>(side * side, seed, 256);
    return {values.begin(), values.end()};
  }

  bool solved_by(const std::vector<int>& out) const {
    const auto expected = [&](int i) {
      int sum = 0;
      for (int k = 0; k < side; ++k) sum += a[i / side * side + k] * b[i % side * side + k];
      return sum;
    };
    return matches(out, expected, 0, 61);
  }
};

}  // namespace cuferry::bench
