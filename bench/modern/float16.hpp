// Halves on the host, as their bits. Eight at a time they are converted with F16C, where the processor has it.
#pragma once

#include <cstring>

#ifdef __F16C__
#include <immintrin.h>
#endif

#include "bench/support/measure.hpp"

namespace cuferry::bench {

using HalfBits = std::uint16_t;

// The nearest half, as a double. This and the two below are slow, and only for finite numbers.
inline double round_to_half(double value) {
  const double unit = std::ldexp(1.0, std::max(value == 0 ? 0 : std::ilogb(value), -14) - 10);
  return std::nearbyint(value / unit) * unit;
}

inline HalfBits half_bits(double value) {
  const double size = std::abs(round_to_half(value));
  const int exponent = size == 0 ? -14 : std::max(std::ilogb(size), -14);
  return (value < 0) << 15 | (((exponent + 14) << 10) + static_cast<int>(std::ldexp(size, 10 - exponent)));
}

inline double half_value(HalfBits bits) {
  const int exponent = std::max(bits >> 10 & 31, 1);
  return std::ldexp((bits & 0x7fff) - ((exponent - 1) << 10), exponent - 25) * (bits >> 15 ? -1 : 1);
}

// Values in [-1, 1].
inline std::vector<HalfBits> half_noise(size_t count, uint64_t seed) {
  std::vector<HalfBits> halves;
  for (const double value : noise<double>(count, seed, 2)) halves.push_back(half_bits(value - 1));
  return halves;
}

#ifndef __CUDACC__
using Floats = float __attribute__((vector_size(32), aligned(4)));

#ifdef __F16C__
inline Floats load_halves(const HalfBits* from) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
inline void store_halves(HalfBits* to, Floats values) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
}
inline Floats round_to_halves(Floats values) {
  return _mm256_cvtph_ps(_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
}
#else
using Halves = _Float16 __attribute__((vector_size(16), aligned(2), may_alias));

inline Floats load_halves(const HalfBits* from) {
  return __builtin_convertvector(*reinterpret_cast<const Halves*>(from), Floats);
}
inline void store_halves(HalfBits* to, Floats values) {
  *reinterpret_cast<Halves*>(to) = __builtin_convertvector(values, Halves);
}
inline Floats round_to_halves(Floats values) {
  return __builtin_convertvector(__builtin_convertvector(values, Halves), Floats);
}
#endif

inline void widen_halves(float* to, const HalfBits* from, int count) {
  for (int i = 0; i < count; i += 8) *reinterpret_cast<Floats*>(to + i) = load_halves(from + i);
}

// Four rows and 16 columns of a product, whose sums stay in registers.
inline void add_block(float* out, int out_stride, const float* a, int a_stride, const HalfBits* b, int b_stride,
                      int depth) {
  Floats sums[4][2] = {};
  for (int k = 0; k < depth; ++k) {
    const Floats left = load_halves(b + k * b_stride), right = load_halves(b + k * b_stride + 8);
    for (int y = 0; y < 4; ++y) sums[y][0] += a[y * a_stride + k] * left, sums[y][1] += a[y * a_stride + k] * right;
  }
  for (int i = 0; i < 8; ++i) *reinterpret_cast<Floats*>(out + i / 2 * out_stride + i % 2 * 8) += sums[i / 2][i % 2];
}
#endif

template <class T>
std::vector<T> transposed(const std::vector<T>& matrix, int columns) {
  const size_t rows = matrix.size() / columns;
  std::vector<T> result(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) result[i % columns * rows + i / columns] = matrix[i];
  return result;
}

}  // namespace cuferry::bench
