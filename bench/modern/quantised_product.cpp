// The OpenMP twin of quantised_product.cu. With AVX2 it takes a block to a register, as libraries for processors do.
#include "bench/modern/quantised_product.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

using namespace cuferry::bench;

static float multiply_row(const Weights* row, const Inputs* vector) {
  float sum = 0;
#ifdef __AVX2__
  __m256 sums[2] = {};
  for (int k = 0; k < QuantisedProduct::blocks; k += 2) {
    for (int i = 0; i < 2; ++i) {
      const Weights& left = row[k + i];
      const Inputs& right = vector[k + i];
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(left.words));
      const __m256i nibbles = _mm256_set_m128i(_mm_srli_epi16(bytes, 4), bytes) & _mm256_set1_epi8(15);
      const __m256i pairs =
          _mm256_maddubs_epi16(nibbles, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(right.words)));
      const __m256i products =
          _mm256_sub_epi32(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)), _mm256_set1_epi32(right.sum));
      sums[i] += _mm256_cvtepi32_ps(products) * (left.scale * right.scale);
    }
  }
  for (int i = 0; i < 8; ++i) sum += sums[0][i] + sums[1][i];
#else
  for (int k = 0; k < QuantisedProduct::blocks; ++k) {
    const auto* left = reinterpret_cast<const std::uint8_t*>(row[k].words);
    const auto* right = reinterpret_cast<const std::int8_t*>(vector[k].words);
    int products = -8 * vector[k].sum;
    for (int i = 0; i < 16; ++i) products += (left[i] & 15) * right[i] + (left[i] >> 4) * right[i + 16];
    sum += row[k].scale * vector[k].scale * static_cast<float>(products);
  }
#endif
  return sum;
}

int main() {
  const QuantisedProduct problem;
  std::vector<float> out(problem.rows);
  const double time = time_on_host([&] {
#pragma omp parallel for
    for (int row = 0; row < problem.rows; ++row)
      out[row] = multiply_row(&problem.matrix[row * QuantisedProduct::blocks], problem.vector.data());
  });
  return report(time, problem.solved_by(out));
}
