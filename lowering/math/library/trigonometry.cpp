// Sine, cosine, tangent and their inverse. Only a huge angle takes a branch, to the C library.
#include "lowering/math/library/format.hpp"

extern "C" {
float sinf(float);
float cosf(float);
float tanf(float);
double sin(double);
double cos(double);
}

namespace cuferry::library {
namespace {

template <class T>
bool is_huge(T angle) {
  return __builtin_expect(magnitude(angle) > T(is_float<T> ? 1e5 : 1e9), false);
}

// An angle as a number of quarter turns, and the sine and cosine of the rest.
template <class T>
struct Angle {
  explicit Angle(T x) {
    // What the two parts of `half_pi` still lack.
    constexpr T third_part = is_float<T> ? half_pi<double>.high - half_pi<T>.high - half_pi<T>.low + half_pi<double>.low
                                         : -0x1.f1976b7ed8fbcp-110;
    const T rounded = fused(x, 1 / half_pi<T>.high, rounder<T>);
    const T k = rounder<T> - rounded;
    // The approximate functions come here with huge angles too, and must still give a sine between -1 and 1.
    T r = fused(k, third_part, fused(k, half_pi<T>.low, fused(k, half_pi<T>.high, x)));
    r = select(magnitude(r) > 1, T{0}, r);
    const T z = -r * r;
    quarters = bits_of(rounded);
    sine_of_rest = r * z * series<is_float<T> ? 4 : 8, [](int n) { return 1 / factorial(2 * n + 3); }>(z) + r;
    sine_of_rest = select(x == 0, x, sine_of_rest);
    cosine_of_rest = series<is_float<T> ? 6 : 9, [](int n) { return 1 / factorial(2 * n); }>(z);
  }

  T sine(Bits<T> more_quarters = 0) const {
    const Bits<T> turn = quarters + more_quarters;
    return from_bits<T>(bits_of(select(turn & 1, cosine_of_rest, sine_of_rest)) ^ (turn & 2) << (8 * sizeof(T) - 2));
  }
  T cosine() const { return sine(1); }
  T tangent() const { return sine() / cosine(); }

  Bits<T> quarters;
  T sine_of_rest;
  T cosine_of_rest;
};

// An angle as a number of half turns and a rest. Each function then needs one series, and is as near as the GPU's quick
// form promises: within 2^-21.4.
struct QuickAngle {
  explicit QuickAngle(float x) {
    // The first part is below pi, so that both products keep the sign of a zero.
    constexpr float pi_high = 0x1.921fb4p+1F;
    constexpr float pi_low = 2 * half_pi<double>.high - pi_high;
    const float rounded = fused(x, 1 / pi_high, rounder<float>);
    const float k = rounded - rounder<float>;
    rest = fused(k, -pi_low, fused(k, -pi_high, x));
    sign = bits_of(rounded) << 31;
  }

  float sine() const {
    return signed_result(rest * series<7, [](int n) { return 1 / factorial(2 * n + 1); }>(-rest * rest));
  }
  float cosine() const {
    return signed_result(series<7, [](int n) { return 1 / factorial(2 * n); }>(-rest * rest));
  }

  // Rounding may pass 1, and a huge angle leaves a huge rest.
  float signed_result(float value) const { return from_bits<float>(bits_of(clamp(value, -1.0F, 1.0F)) ^ sign); }

  float rest;
  u32 sign;
};

// The angle of the point (x, y) is a number of eighths of a turn, plus or minus an angle of at most a sixteenth.
template <class T, int terms = is_float<T> ? 8 : 20>
T arctangent(T y, T x) {
  const bool is_steep = magnitude(y) > magnitude(x);
  T small = select(is_steep, magnitude(x), magnitude(y));
  T large = select(is_steep, magnitude(y), magnitude(x));
  const bool both_infinite = (small == infinity<T>)&(large == infinity<T>);
  small = select(both_infinite, T{1}, small);
  large = select(both_infinite | (large == 0), T{1}, large);
  const bool near_diagonal = small > T{0.41421356237309505} * large;
  // Halving keeps the sum from overflowing.
  const T scale = select(large > 1, T{0.5}, T{1});
  const T t = select(near_diagonal, scale * small - scale * large, small) /
              select(near_diagonal, scale * small + scale * large, large);
  const T z = -t * t;
  T rest = t * z * series<terms, [](int n) { return 1.0 / (2 * n + 3); }>(z) + t;
  T quarters = select(near_diagonal, T{0.5}, T{0});
  quarters = select(is_steep, 1 - quarters, quarters);
  quarters = select(is_negative(x), 2 - quarters, quarters);
  rest = select(is_steep != is_negative(x), -rest, rest);
  return with_sign_of(fused(quarters, half_pi<T>.high, quarters * half_pi<T>.low + rest), y);
}

double other_leg(double leg) { return __builtin_sqrt(1 - leg * leg); }

}  // namespace

extern "C" {

float __cuferry_fast_sinf(float x) { return QuickAngle(x).sine(); }
float __cuferry_fast_cosf(float x) { return QuickAngle(x).cosine(); }
float __cuferry_fast_tanf(float x) { return Angle(x).tangent(); }

float __cuferry_sinf(float x) { return is_huge(x) ? sinf(x) : Angle(x).sine(); }
float __cuferry_cosf(float x) { return is_huge(x) ? cosf(x) : Angle(x).cosine(); }
float __cuferry_tanf(float x) { return is_huge(x) ? tanf(x) : Angle(x).tangent(); }
float __cuferry_atanf(float x) { return arctangent(x, 1.0F); }
float __cuferry_atan2f(float y, float x) { return arctangent(y, x); }
float __cuferry_asinf(float x) { return static_cast<float>(arctangent<double, 8>(x, other_leg(x))); }
float __cuferry_acosf(float x) { return static_cast<float>(arctangent<double, 8>(other_leg(x), x)); }

float __cuferry_hypotf(float x, float y) {
  const auto length = static_cast<float>(__builtin_sqrt(double{x} * x + double{y} * y));
  return select((magnitude(x) == infinity<float>) || (magnitude(y) == infinity<float>), infinity<float>, length);
}

double __cuferry_sin(double x) { return is_huge(x) ? sin(x) : Angle(x).sine(); }
double __cuferry_cos(double x) { return is_huge(x) ? cos(x) : Angle(x).cosine(); }
double __cuferry_atan(double x) { return arctangent(x, 1.0); }
double __cuferry_atan2(double y, double x) { return arctangent(y, x); }

void __cuferry_sincosf(float x, float* sine, float* cosine) {
  *sine = __cuferry_sinf(x);
  *cosine = __cuferry_cosf(x);
}

void __cuferry_sincos(double x, double* sine, double* cosine) {
  *sine = __cuferry_sin(x);
  *cosine = __cuferry_cos(x);
}

}  // extern "C"

}  // namespace cuferry::library
