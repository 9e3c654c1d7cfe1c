// The problem of a matrix of 4-bit numbers times a vector of 8-bit ones, each in blocks of 32 with a scale.
#pragma once

#include "bench/support/measure.hpp"

namespace cuferry::bench {

// Byte i has weight i in its low half and weight i + 16 in its high half. Each is the scale times its nibble less 8.
struct Weights {
  float scale;
  std::uint32_t words[4];
};

struct Inputs {
  float scale;
  int sum;  // of the bytes
  std::uint32_t words[8];
};

struct QuantisedProduct {
  static constexpr int blocks = 128;  // in a row
  int rows = sized(1024, 32768);
  std::vector<Weights> matrix = random_blocks<Weights>(rows * blocks, 1);
  std::vector<Inputs> vector = random_blocks<Inputs>(blocks, 3);

  QuantisedProduct() {
    for (Inputs& block : vector) {
      for (int i = 0; i < 32; ++i) block.sum += input(block, i);
    }
  }

  template <class Block>
  static std::vector<Block> random_blocks(int count, uint64_t seed) {
    const std::vector<float> scales = noise<float>(count, seed, 0.02);
    const std::vector<std::uint32_t> halves = noise<std::uint32_t>(count * sizeof(Block::words) / 2, seed + 1, 65536);
    std::vector<Block> all(count);
    const std::uint32_t* half = halves.data();
    for (int i = 0; i < count; ++i) {
      all[i].scale = scales[i];
      for (std::uint32_t& word : all[i].words) word = half[0] | half[1] << 16, half += 2;
    }
    return all;
  }

  static int input(const Inputs& block, int i) { return static_cast<std::int8_t>(block.words[i / 4] >> i % 4 * 8); }
  static int weight(const Weights& block, int i) {
    return static_cast<int>(block.words[i % 16 / 4] >> (i % 4 * 8 + i / 16 * 4) & 15) - 8;
  }

  bool solved_by(const std::vector<float>& out) const {
    const auto expected = [&](int row) {
      double sum = 0;
      for (int i = 0; i < 32 * blocks; ++i) {
        const Weights& left = matrix[row * blocks + i / 32];
        const Inputs& right = vector[i / 32];
        sum += 1.0 * left.scale * right.scale * weight(left, i % 32) * input(right, i % 32);
      }
      return sum;
    };
    return matches(out, expected, 1e-4, 7);
  }
};

}  // namespace cuferry::bench
