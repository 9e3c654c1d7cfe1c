// The kernels of the exponential and the logarithm, which several functions build on.
#pragma once

#include "lowering/math/library/format.hpp"

namespace cuferry::library {

// 2^k * (1 + head + tail), where k is in the lowest bits of `rounded`.
template <class T>
struct Exponential {
  T rounded;
  T head;
  T tail;

  // In two steps, since 2^k alone may overflow or be denormal.
  T scale(T x) const {
    const Bits<T> both = bits_of(rounded) - bits_of(rounder<T>) + 2 * Format<T>::bias;
    const Bits<T> half = both >> 1;
    return x * from_bits<T>(half << Format<T>::fraction_bits) * from_bits<T>((both - half) << Format<T>::fraction_bits);
  }
  T value() const { return scale(1 + (head + tail)); }
};

template <class T>
constexpr int exponential_terms = is_float<T> ? 6 : 12;

// Beyond this, 2^x is zero or infinite.
template <class T>
constexpr T exponent_limit = Format<T>::bias + Format<T>::fraction_bits + 4;

// `rest` is at most ln(2) / 2.
template <class T, int terms = exponential_terms<T>>
Exponential<T> from_reduced(T rounded, Pair<T> rest) {
  const T r = rest.high + rest.low;
  return {rounded, rest.high, r * r * series<terms, [](int n) { return 1 / factorial(n + 2); }>(r) + rest.low};
}

// `x` is within the limit, and `correction` is below its last bit.
template <class T, int terms = exponential_terms<T>>
Exponential<T> exponential(T x, T correction = -T{0}) {
  const T rounded = x * log2_e<T>.high + rounder<T>;
  const T k = rounded - rounder<T>;
  return from_reduced<T, terms>(rounded, {fused(k, -ln_2<T>.high, x), k * -ln_2<T>.low + correction});
}

template <class T>
T clamp_for_exp(T x) {
  constexpr T limit = exponent_limit<T> * ln_2<T>.high;
  return clamp(x, -limit, limit);
}

template <class T>
T exp(T x) {
  return exponential(clamp_for_exp(x)).value();
}

// A positive finite number as 2^k * (1 + f), with 1 + f between the square roots of a half and of two.
template <class T>
struct Split {
  T k;
  T f;
};

template <class T>
Split<T> split(T x) {
  constexpr int fraction_bits = Format<T>::fraction_bits;
  constexpr Bits<T> root_half = bits_of(T{0.70710678118654752});
  const bool is_denormal = x < smallest_normal<T>;
  const Bits<T> bits =
      bits_of(select(is_denormal, x * power_of_two<T>(fraction_bits), x)) + (bits_of(T{1}) - root_half);
  const int k = static_cast<int>(bits >> fraction_bits) - Format<T>::bias;
  const T mantissa = from_bits<T>((bits & ((Bits<T>{1} << fraction_bits) - 1)) + root_half);
  return {static_cast<T>(k) - select<T>(is_denormal, fraction_bits, 0), mantissa - 1};
}

// ln(1 + f) is 2 * atanh(s) for s = f / (2 + f). This is that series from s^first on, divided by s^first.
template <int first, int terms, class T>
T atanh_series(T s_squared) {
  return series<terms, [](int n) { return 2.0 / (2 * n + first); }>(s_squared);
}

// `result` if `x` is positive and finite, and otherwise what every logarithm gives.
template <class T>
T or_special_logarithm(T x, T result) {
  result = select(x < infinity<T>, result, x);
  result = select(x < 0, not_a_number<T>, result);
  return select(x == 0, -infinity<T>, result);
}

}  // namespace cuferry::library
