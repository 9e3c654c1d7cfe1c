// Exponentials, logarithms, powers, and the functions made from them. None has a branch or a table, so that all lanes
// of a vector run the same instructions.
#include "lowering/math/library/exponential.hpp"

// It becomes llvm.is.constant when the library is linked, so that it is answered after inlining.
extern "C" [[gnu::const]] bool __cuferry_is_constant(double value);

namespace cuferry::library {
namespace {

template <class T>
T exp2(T x) {
  x = clamp(x, -exponent_limit<T>, exponent_limit<T>);
  const T rounded = x + rounder<T>;
  return from_reduced(rounded, product(x - (rounded - rounder<T>), ln_2<T>)).value();
}

template <class T>
T exp10(T x) {
  constexpr T limit = exponent_limit<T> * log10_2<T>.high;
  const Pair<T> exponent = product(clamp(x, -limit, limit), ln_10<T>);
  return exponential(exponent.high, exponent.low).value();
}

// Beyond this, adding 1 to e^x or e^x to 1 changes nothing.
template <class T>
constexpr T saturated = 2 * Format<T>::fraction_bits;

// (e^x + addend) / 2^k, for an addend of 1 or -1.
template <class T>
Pair<T> unscaled_sum(Exponential<T> e, T addend) {
  const T k = clamp(e.rounded - rounder<T>, -2 * saturated<T>, saturated<T>);
  const T unscale = from_bits<T>((bits_of(rounder<T> - k) + Format<T>::bias) << Format<T>::fraction_bits);
  const Pair<T> lead = exact_sum(T{1}, addend * unscale);
  const Pair<T> sum = exact_sum(lead.high, e.head);
  return exact_sum(sum.high, e.tail + (sum.low + lead.low));
}

template <class T>
T expm1(T x) {
  const auto e = exponential<T, exponential_terms<T> + 1>(select(x < -saturated<T>, -saturated<T>, clamp_for_exp(x)));
  return select(x == 0, x, e.scale(unscaled_sum(e, T{-1}).high));
}

// ln(1 + f) - f
template <class T>
T log_tail(T f) {
  const T s = f / (2 + f);
  const T z = s * s;
  const T half_square = T{0.5} * f * f;
  return s * (z * atanh_series<3, is_float<T> ? 4 : 10>(z) + half_square) - half_square;
}

template <class T>
T natural_log(T x, T correction) {
  const auto [k, f] = split(x);
  return or_special_logarithm(x, fused(k, ln_2<T>.high, f + (log_tail(f) + (k * ln_2<T>.low + correction))));
}

template <class T>
T log(T x) {
  return natural_log(x, -T{0});
}

// Within the 3 ulps of the GPU's quick form.
float quick_log(float x) {
  const auto [k, f] = split(x);
  const float s = f / (2 + f);
  return or_special_logarithm(x, fused(k, ln_2<float>.high, s * atanh_series<1, 5>(s * s)));
}

template <class T>
T log1p(T x) {
  const T sum = 1 + x;
  return select(x == 0, x, natural_log(sum, (x - (sum - 1)) / sum));
}

template <class T>
T log_in_base(T x, Pair<T> of_e, Pair<T> of_two) {
  const auto [k, f] = split(x);
  const T small = log_tail(f) * of_e.high + (f * of_e.low + k * of_two.low);
  return or_special_logarithm(x, fused(k, of_two.high, fused(f, of_e.high, small)));
}

// x^y for x >= 0, to the precision of a float.
double short_power(double x, double y) {
  const auto [k, f] = split(x);
  const double s = f / (2 + f);
  const double logarithm = or_special_logarithm(x, k * ln_2<double>.high + s * atanh_series<1, 6>(s * s));
  return exponential<double, 7>(clamp_for_exp(y * logarithm)).value();
}

float positive_power(float x, float y) { return static_cast<float>(short_power(x, y)); }

// The logarithm needs some 11 bits more than a double has, as the exponential magnifies its error up to 700 times.
double positive_power(double x, double y) {
  const auto [k, f] = split(x);
  const Pair<double> divisor = exact_sum(2.0, f);
  const double reciprocal = 1 / divisor.high;
  const double s = f * reciprocal;
  const double s_low = (fused(-s, divisor.high, f) - s * divisor.low) * reciprocal;
  const Pair<double> square = product(s, {s, 0.0});
  const Pair<double> cube = product(s, square);
  const Pair<double> second = product(cube.high, pair_of<double>(2.0 / 3, 0x1.5555555555555p-55));
  const double rest = cube.high * square.high * atanh_series<5, 11>(square.high) +
                      (second.low + 2.0 / 3 * cube.low + 2 * s_low * (1 + square.high * (1 + square.high)));
  const Pair<double> whole = product(k, ln_2<double>);
  const Pair<double> fraction = exact_sum(2 * s, second.high);
  const Pair<double> sum = exact_sum(whole.high, fraction.high);
  const Pair<double> logarithm = exact_sum(sum.high, rest + (sum.low + whole.low + fraction.low));
  const Pair<double> exponent = product(y, {or_special_logarithm(x, logarithm.high), logarithm.low});
  const double clamped = clamp_for_exp(exponent.high);
  return exponential(clamped, select(clamped == exponent.high, exponent.low, 0.0)).value();
}

template <class T>
bool is_constant_root(T y) {
  return __cuferry_is_constant(y) && (magnitude(y) == T{0.5} || y == T{1.5});
}

// Adding 0 drops the sign of a zero.
template <class T>
T constant_root(T x, T y) {
  const T root = __builtin_elementwise_sqrt(x + T{0});
  return y < 0 ? 1 / root : y < 1 ? root : magnitude(x) * root;
}

template <class T>
T pow(T x, T y) {
  if (is_constant_root(y)) return constant_root(select(x == -infinity<T>, -x, x), y);
  if (__cuferry_is_constant(y) && (y == 3 || y == -1)) return y < 0 ? 1 / x : x * x * x;
  const T base = magnitude(x);
  const bool is_integer = __builtin_elementwise_trunc(y) == y;
  const bool is_odd = is_integer & (__builtin_elementwise_trunc(y / 2) != y / 2);
  T result = select((base == 1) | (y == 0), T{1}, positive_power(base, y));
  result = select(is_odd, with_sign_of(result, x), result);
  result = select((x < 0) & (base < infinity<T>)&!is_integer, not_a_number<T>, result);
  // With this constant exponent, which is by far the commonest, all of the above is dead code.
  return select(y == 2, x * x, result);
}

float tanh(float x) {
  const float a = magnitude(x);
  constexpr auto taylor = [](int n) {
    constexpr double coefficients[] = {-1.0 / 3,         2.0 / 15,          -17.0 / 315,          62.0 / 2835,
                                       -1382.0 / 155925, 21844.0 / 6081075, -929569.0 / 638512875};
    return coefficients[n];
  };
  const float near_zero = a * (a * a) * series<7, taylor>(a * a) + a;
  return with_sign_of(select(a < 0.55F, near_zero, 1 - 2 / (exp(2 * a) + 1)), x);
}

double tanh(double x) {
  const auto e = exponential<double, 13>(clamp(2 * magnitude(x), 0.0, saturated<double>));
  const Pair<double> above = unscaled_sum(e, -1.0);
  const Pair<double> below = unscaled_sum(e, 1.0);
  const double quotient = above.high / below.high;
  const double remainder = fused(-quotient, below.high, above.high) + (above.low - quotient * below.low);
  return with_sign_of(quotient + remainder / below.high, x);
}

float sinh(float x) {
  const double grown = expm1<double>(clamp(magnitude(x), 0.0F, 100.0F));
  return with_sign_of(static_cast<float>((grown + grown / (grown + 1)) / 2), x);
}

float cosh(float x) {
  const double grown = exponential<double, 7>(clamp(magnitude(x), 0.0F, 100.0F)).value();
  return static_cast<float>((grown + 1 / grown) / 2);
}

double cbrt(double x) {
  const double a = magnitude(x);
  const double guess = short_power(a, 1.0 / 3);
  const double improved = guess - (guess - a / (guess * guess)) * (1.0 / 3);
  return with_sign_of(select((a > 0) & (a < infinity<double>), improved, a), x);
}

float erf(float x) {
  constexpr double two_over_root_pi = 1.1283791670955126;
  const float a = clamp(magnitude(x), 0.0F, 4.0F);
  // The first term's factor is split into 1 and the rest, which saves a rounding error.
  constexpr auto taylor = [](int n) {
    return (n % 2 ? -1 : 1) * two_over_root_pi / (factorial(n) * (2 * n + 1)) - (n == 0 ? 1 : 0);
  };
  // A least-squares fit of ln(erfc(1 + t)) for t in [0, 3], weighted by erfc.
  constexpr auto fit = [](int n) {
    constexpr double coefficients[] = {-1.84960551,   -2.638967488,    -0.8431075798,   -0.04156044777,
                                       0.01003844328, -0.002001899328, 0.0002836495908, -2.041487531e-05};
    return coefficients[n];
  };
  const float near_zero = a * series<11, taylor>(a * a) + a;
  return with_sign_of(select(a < 1, near_zero, 1 - exponential(series<8, fit>(a - 1)).value()), x);
}

// A least-squares fit of -ln(erfc(a)) / a - 1 for a in [0, 5.93], weighted by its effect on erf.
constexpr double erf_fit[] = {
    0.12837916709551256,     0.6366197723675925,      0.1027726033012224,      -0.019128446991025942,
    -0.00020919487853105468, 0.001696207850788543,    -0.0005901333212632365,  2.5907599243964594e-05,
    6.441257084605304e-05,   -2.95605001265489e-05,   3.147302363046572e-06,   3.158683033859045e-06,
    -2.0604855679333497e-06, 5.87366372521286e-07,    -2.1271122230304332e-08, -6.138616929084678e-08,
    3.30186287906184e-08,    -1.0329844687757187e-08, 2.263174572933188e-09,   -3.5987714785962666e-10,
    4.1047079080765796e-11,  -3.199091244167221e-12,  1.529634019674583e-13,   -3.388599802624228e-15};

double erf(double x) {
  const double a = clamp(magnitude(x), 0.0, 5.93);
  const double p = polynomial<erf_fit>(a);
  const double depth = fused(a, p, a);
  const auto e = exponential(-depth, -fused(a, p, a - depth));
  const double scale = from_bits<double>((bits_of(e.rounded) + Format<double>::bias) << Format<double>::fraction_bits);
  return with_sign_of(fused(-scale, e.head + e.tail, 1 - scale), x);
}

// Least-squares fits of (1 + 2a) * exp(a^2) * erfc(a) - 1 in (a - 4) / (a + 4), up to where erfc underflows.
constexpr double erfc_fit[] = {
    0.2329951186255525,     -0.13962111684056286,    0.015379652102620623,   0.06809705425473364,
    -0.10103906603633522,   0.09373283499691275,     -0.06633036581186974,   0.03716751556073061,
    -0.01619773405624417,   0.0050319697701789535,   -0.000757773352842658,  -0.00019925557572679958,
    0.0001506222598035301,  -2.4402972917373545e-05, -1.122475516386482e-05, 5.717553519490235e-06,
    3.011892205594042e-07,  -8.348573704791621e-07,  6.293868527713536e-08,  1.1524120927205303e-07,
    -7.842754810134111e-09, -1.3679683755163175e-08, -1.8096485649998294e-09};
constexpr double short_erfc_fit[] = {
    0.23299509424385145, -0.13962034555670128, 0.015382278638001214, 0.06806938216103592, -0.10109991237418836,
    0.09397301776360893, -0.06578944759164852, 0.03664297838622931,  -0.0178798768867523, 0.004543182356792449};

template <const auto& fit, int terms>
double erfc(double x, double limit) {
  const double a = clamp(magnitude(x), 0.0, limit);
  const double p = polynomial<fit>(2 * a / (a + 4) - 1);
  const double reciprocal = 1 / (1 + 2 * a);
  const double quotient = fused(p, reciprocal, reciprocal);
  const double scaled = fused(fused(-2 * a, quotient, 1.0) - quotient + p, reciprocal, quotient);
  const double square = a * a;
  const auto e = exponential<double, terms>(-square, fused(-a, a, square));
  const double tail = e.scale(fused(scaled, e.head + e.tail, scaled));
  return select(x < 0, 2 - tail, tail);
}

}  // namespace

extern "C" {

float __cuferry_expf(float x) { return exp(x); }
float __cuferry_exp2f(float x) { return exp2(x); }
float __cuferry_exp10f(float x) { return exp10(x); }
float __cuferry_expm1f(float x) { return expm1(x); }
float __cuferry_logf(float x) { return log(x); }
float __cuferry_log2f(float x) { return log_in_base(x, log2_e<float>, {1.0F, 0.0F}); }
float __cuferry_log10f(float x) { return log_in_base(x, log10_e<float>, log10_2<float>); }
float __cuferry_log1pf(float x) { return log1p(x); }
float __cuferry_powf(float x, float y) { return pow(x, y); }
float __cuferry_cbrtf(float x) { return with_sign_of(static_cast<float>(short_power(magnitude(x), 1.0 / 3)), x); }
float __cuferry_tanhf(float x) { return tanh(x); }
float __cuferry_sinhf(float x) { return sinh(x); }
float __cuferry_coshf(float x) { return cosh(x); }
float __cuferry_erff(float x) { return erf(x); }
float __cuferry_erfcf(float x) { return static_cast<float>(erfc<short_erfc_fit, 7>(x, 10.25)); }

double __cuferry_exp(double x) { return exp(x); }
double __cuferry_exp2(double x) { return exp2(x); }
double __cuferry_exp10(double x) { return exp10(x); }
double __cuferry_expm1(double x) { return expm1(x); }
double __cuferry_log(double x) { return log(x); }
double __cuferry_log2(double x) { return log_in_base(x, log2_e<double>, {1.0, 0.0}); }
double __cuferry_log10(double x) { return log_in_base(x, log10_e<double>, log10_2<double>); }
double __cuferry_log1p(double x) { return log1p(x); }
double __cuferry_pow(double x, double y) { return pow(x, y); }
double __cuferry_cbrt(double x) { return cbrt(x); }
double __cuferry_tanh(double x) { return tanh(x); }
double __cuferry_erf(double x) { return erf(x); }
double __cuferry_erfc(double x) { return erfc<erfc_fit, exponential_terms<double>>(x, 27.3); }

// Less accuracy would save too little to be worth a second version.
float __cuferry_fast_expf(float x) { return exp(x); }
float __cuferry_fast_exp2f(float x) { return exp2(x); }
float __cuferry_fast_exp10f(float x) { return exp10(x); }
float __cuferry_fast_logf(float x) { return quick_log(x); }
float __cuferry_fast_log2f(float x) { return __cuferry_log2f(x); }
float __cuferry_fast_log10f(float x) { return __cuferry_log10f(x); }
float __cuferry_fast_tanhf(float x) { return tanh(x); }
// As on a GPU, a negative base gives NaN.
float __cuferry_fast_powf(float x, float y) {
  return is_constant_root(y) ? constant_root(x, y) : exp2(y * __cuferry_log2f(x));
}

}  // extern "C"

}  // namespace cuferry::library
