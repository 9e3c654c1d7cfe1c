// The attention problem: softmax(Q * K^T / 8) * V for one head, with a row of halves for each token.
#pragma once

#include "bench/modern/float16.hpp"

namespace cuferry::bench {

struct Attention {
  static constexpr int head = 64;
  static constexpr float scale = 0.125f;
  int tokens = sized(1024, 8192);
  std::vector<HalfBits> q = half_noise(tokens * head, 1), k = half_noise(tokens * head, 2),
                        v = half_noise(tokens * head, 3);

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int i) {
      double sum = 0, total = 0;
      for (int key = 0; key < tokens; ++key) {
        double score = 0;
        for (int d = 0; d < head; ++d) score += half_value(q[i / head * head + d]) * half_value(k[key * head + d]);
        total += std::exp(score * scale);
        sum += std::exp(score * scale) * half_value(v[key * head + i % head]);
      }
      return sum / total;
    };
    return matches(out, expected, 1e-4, tokens * head / 37);
  }
};

}  // namespace cuferry::bench
