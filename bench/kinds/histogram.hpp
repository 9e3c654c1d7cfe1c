// The histogram problem: how often each byte value occurs.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

struct Histogram {
  static constexpr int bins = 256;
  int count = sized(1 << 23, 1 << 27);
  std::vector<unsigned char> bytes = noise<unsigned char>(count, 1, bins);

  bool solved_by(const std::vector<unsigned>& out) const {
    std::vector<unsigned> counts(bins);
    for (const unsigned char byte : bytes) ++counts[byte];
    return matches(out, [&](int bin) { return counts[bin]; });
  }
};

}  // namespace cuferry::bench
