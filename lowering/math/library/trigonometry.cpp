// Sine, cosine, tangent, their inverses, and remainders. Only a huge angle or quotient takes a branch, to the C
// library.
#include "lowering/math/library/format.hpp"

extern "C" {
float sinf(float);
float cosf(float);
float tanf(float);
double sin(double);
double cos(double);
float fmodf(float, float);
double fmod(double, double);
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
template <class T>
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
  T rest = t * z * series<is_float<T> ? 8 : 20, [](int n) { return 1.0 / (2 * n + 3); }>(z) + t;
  T quarters = select(near_diagonal, T{0.5}, T{0});
  quarters = select(is_steep, 1 - quarters, quarters);
  quarters = select(is_negative(x), 2 - quarters, quarters);
  rest = select(is_steep != is_negative(x), -rest, rest);
  return with_sign_of(fused(quarters, half_pi<T>.high, quarters * half_pi<T>.low + rest), y);
}

// Least-squares fits of (asin(s) / s - 1) / s^2 in s^2, for s up to a half.
constexpr double arcsine_fit[] = {
    0.1666666666666676,   0.07499999999970997,   0.04464285717430074,  0.030381942727400097, 0.022372214337083543,
    0.017351624985759706, 0.013980653768760301,  0.011400344304443265, 0.010771949239035124, 0.0037385361067178388,
    0.02162793503127558,  -0.020885187317128146, 0.03255682470243407};
constexpr double short_arcsine_fit[] = {0.1666665996128015,   0.07500503585089678,  0.04451729918618333,
                                        0.031803761834398855, 0.014456047610483627, 0.03748978349656358};

// A steep angle is found from half of what it lacks to a quarter turn.
template <class T>
struct Arcsine {
  explicit Arcsine(T x) : is_steep(magnitude(x) > T{0.5}) {
    const T z = select(is_steep, (1 - magnitude(x)) / 2, x * x);
    head = with_sign_of(select(is_steep, 2 * __builtin_elementwise_sqrt(z), x), x);
    tail = head * z * (is_float<T> ? polynomial<short_arcsine_fit>(z) : polynomial<arcsine_fit>(z));
  }

  // So many quarter turns, less the reduced angle.
  T taken_from(T quarters) const { return (quarters * half_pi<T>.high - head) - (tail - quarters * half_pi<T>.low); }

  T angle() const { return select(is_steep, taken_from(with_sign_of(T{1}, head)), head + tail); }
  T complement() const {
    const T from_axis =
        select(is_negative(head), (2 * half_pi<T>.high + head) + (tail + 2 * half_pi<T>.low), head + tail);
    return select(is_steep, from_axis, taken_from(1));
  }

  bool is_steep;
  T head;
  T tail;
};

// The rounded quotient is at most one too large, and the remainder of either is exact.
template <class T>
T modulo(T x, T y, T (*in_general)(T, T)) {
  const T divisor = magnitude(y);
  const T quotient = __builtin_elementwise_trunc(magnitude(x) / divisor);
  if (__builtin_expect(!((quotient < 1 / epsilon<T>)&(divisor < infinity<T>)), false)) return in_general(x, y);
  const T rest = fused(-quotient, divisor, magnitude(x));
  return with_sign_of(select(rest < 0, rest + divisor, rest), x);
}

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
float __cuferry_asinf(float x) { return Arcsine(x).angle(); }
float __cuferry_acosf(float x) { return Arcsine(x).complement(); }
float __cuferry_fmodf(float x, float y) { return modulo(x, y, fmodf); }

float __cuferry_hypotf(float x, float y) {
  const auto length = static_cast<float>(__builtin_sqrt(double{x} * x + double{y} * y));
  return select((magnitude(x) == infinity<float>) || (magnitude(y) == infinity<float>), infinity<float>, length);
}

double __cuferry_sin(double x) { return is_huge(x) ? sin(x) : Angle(x).sine(); }
double __cuferry_cos(double x) { return is_huge(x) ? cos(x) : Angle(x).cosine(); }
double __cuferry_asin(double x) { return Arcsine(x).angle(); }
double __cuferry_acos(double x) { return Arcsine(x).complement(); }
double __cuferry_fmod(double x, double y) { return modulo(x, y, fmod); }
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
