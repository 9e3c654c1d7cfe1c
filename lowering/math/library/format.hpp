// What the library's functions know about float and double. The library is compiled with no headers but its own.
#pragma once

namespace cuferry::library {

using u32 = unsigned;
using u64 = unsigned long;
using i64 = long;

template <class T>
struct Format;

template <>
struct Format<float> {
  using Bits = u32;
  static constexpr int fraction_bits = 23;
  static constexpr int bias = 127;
};

template <>
struct Format<double> {
  using Bits = u64;
  static constexpr int fraction_bits = 52;
  static constexpr int bias = 1023;
};

template <class T>
using Bits = typename Format<T>::Bits;

template <class T>
constexpr Bits<T> bits_of(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}

template <class T>
constexpr T from_bits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

template <class T>
constexpr T power_of_two(int exponent) {
  return from_bits<T>(static_cast<Bits<T>>(exponent + Format<T>::bias) << Format<T>::fraction_bits);
}

template <class T>
constexpr T infinity = __builtin_inff();
template <class T>
constexpr T not_a_number = __builtin_nanf("");
template <class T>
constexpr T smallest_normal = power_of_two<T>(1 - Format<T>::bias);
template <class T>
constexpr T epsilon = power_of_two<T>(-Format<T>::fraction_bits);
// Adding this to a number of modest size rounds it to an integer, which is then in the sum's lowest bits.
template <class T>
constexpr T rounder = T{1.5} * power_of_two<T>(Format<T>::fraction_bits);

template <class T>
constexpr bool is_float = sizeof(T) == sizeof(float);

// Both values are computed before one is chosen, so that there is no branch.
template <class T>
constexpr T select(bool condition, T when_true, T when_false) {
  return condition ? when_true : when_false;
}

template <class T>
T fused(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

template <class T>
T magnitude(T x) {
  return __builtin_elementwise_abs(x);
}

template <class T>
T with_sign_of(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}

template <class T>
bool is_negative(T x) {
  return bits_of(x) >> (8 * sizeof x - 1);
}

// NaN passes through.
template <class T>
T clamp(T x, T low, T high) {
  x = select(x < low, low, x);
  return select(x > high, high, x);
}

// A number with twice the precision: the sum of its parts.
template <class T>
struct Pair {
  T high;
  T low;
};

template <class T>
Pair<T> exact_sum(T a, T b) {
  const T sum = a + b;
  const T from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class T>
Pair<T> product(T a, Pair<T> b) {
  const T high = a * b.high;
  return {high, fused(a, b.high, -high) + a * b.low};
}

// A constant that is given as two doubles.
template <class T>
constexpr Pair<T> pair_of(double high, double low) {
  return {static_cast<T>(high), static_cast<T>(high - static_cast<T>(high) + low)};
}

template <class T>
constexpr Pair<T> ln_2 = pair_of<T>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
template <class T>
constexpr Pair<T> ln_10 = pair_of<T>(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53);
template <class T>
constexpr Pair<T> log2_e = pair_of<T>(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56);
template <class T>
constexpr Pair<T> log10_e = pair_of<T>(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
template <class T>
constexpr Pair<T> log10_2 = pair_of<T>(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59);
template <class T>
constexpr Pair<T> half_pi = pair_of<T>(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54);

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

// The sum of coefficient(n) * x^n for n below `terms`. The coefficients are worked out by the compiler.
template <int terms, auto coefficient, int n = 0, class T>
T series(T x) {
  constexpr T first = coefficient(n);
  if constexpr (n + 1 == terms) {
    return first;
  } else {
    return series<terms, coefficient, n + 1>(x) * x + first;
  }
}

// The sum of coefficients[n] * x^n.
template <const auto& coefficients, class T>
T polynomial(T x) {
  return series<sizeof coefficients / sizeof *coefficients, [](int n) { return coefficients[n]; }>(x);
}

}  // namespace cuferry::library
