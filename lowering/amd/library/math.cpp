// The approximate math functions, which are the hardware's own, and those of C's that ROCm's ocml lacks or gives other
// parameters, another zero or a larger error than CUDA promises. The back end maps every other one to ocml.

using PrivateInt = __attribute__((address_space(5))) int;

extern "C" {
float __ocml_rsqrt_f32(float), __ocml_tanh_f32(float), __ocml_remquo_f32(float, float, PrivateInt*);
double __ocml_rsqrt_f64(double), __ocml_remquo_f64(double, double, PrivateInt*);
double __ocml_j0_f64(double), __ocml_j1_f64(double), __ocml_y0_f64(double), __ocml_y1_f64(double);
float __ocml_sin_f32(float), __ocml_cos_f32(float);
double __ocml_sin_f64(double), __ocml_cos_f64(double);
float __ocml_expm1_f32(float), __ocml_log1p_f32(float);
double __ocml_log1p_f64(double);
}

namespace {

constexpr float log2_e = 1.44269504F, log2_10 = 3.32192809F, ln_2 = 0.693147181F, log10_2 = 0.301029996F;

// The Bessel function of order n, from those of orders 0 and 1.
double recur_upward(int n, double x, double previous, double current) {
  for (int k = 1; k < n && !__builtin_isinf(current); ++k) {
    const double next = 2 * k / x * current - previous;
    previous = current;
    current = next;
  }
  return n == 0 ? previous : current;
}

// Upward recurrence is unstable for an order above |x|. There, the ratios of neighbouring orders are found downward.
double bessel_j(int n, double x) {
  const double j0 = __ocml_j0_f64(x), j1 = __ocml_j1_f64(x);
  if (n < 2 || !(__builtin_fabs(x) < n)) return recur_upward(n, x, j0, j1);
  double ratio = 0, product = 1;
  for (int k = n + 20 + static_cast<int>(__builtin_sqrt(60.0 * n)); k > 1; --k) {
    ratio = x / (2 * k - x * ratio);
    if (k <= n) product *= ratio;
  }
  return product * (__builtin_fabs(j1) > __builtin_fabs(j0) ? j1 : j0 * x / (2 - x * ratio));
}

// With x = k ln 2 + r, this is 2^k (1 - 2^-k + r + r^2/2 + ...). The sum of the large terms keeps its rounding error,
// so the whole stays within 1 ulp.
double exp_minus_one(double x) {
  if (!(x < 710)) return x * __builtin_inf();
  if (x < -40) return -1;
  constexpr double ln_2_high = 0x1.62e42fefa39efp-1, ln_2_low = 0x1.abc9e3b39803fp-56;
  const double k = __builtin_rint(x * (1 / ln_2_high)), r = __builtin_fma(-k, ln_2_high, x);
  double series = 0, factorial = 87'178'291'200;
#pragma unroll
  for (int n = 14; n >= 2; factorial /= n--) series = __builtin_fma(series, r, 1 / factorial);
  double rest = r * r * series;
  rest = __builtin_fma(-k * ln_2_low, 1 + r + rest, rest);
  const double scaled_one = __builtin_ldexp(1, -static_cast<int>(k)), base = 1 - scaled_one, sum = base + r;
  rest += ((base - sum) + r) + ((1 - base) - scaled_one);
  return __builtin_ldexp(sum + rest, static_cast<int>(k));
}

float exp_minus_one(float x) { return __ocml_expm1_f32(x); }

}  // namespace

extern "C" {

float __cuferry_gpu_fast_exp2f(float x) { return __builtin_exp2f(x); }
float __cuferry_gpu_fast_expf(float x) { return __builtin_exp2f(x * log2_e); }
float __cuferry_gpu_fast_exp10f(float x) { return __builtin_exp2f(x * log2_10); }
float __cuferry_gpu_fast_log2f(float x) { return __builtin_log2f(x); }
float __cuferry_gpu_fast_logf(float x) { return __builtin_log2f(x) * ln_2; }
float __cuferry_gpu_fast_log10f(float x) { return __builtin_log2f(x) * log10_2; }
float __cuferry_gpu_fast_powf(float x, float y) { return __builtin_exp2f(y * __builtin_log2f(x)); }
float __cuferry_gpu_fast_sinf(float x) { return __builtin_sinf(x); }
float __cuferry_gpu_fast_cosf(float x) { return __builtin_cosf(x); }
float __cuferry_gpu_fast_tanf(float x) { return __builtin_sinf(x) * __builtin_amdgcn_rcpf(__builtin_cosf(x)); }
float __cuferry_gpu_fast_tanhf(float x) { return __ocml_tanh_f32(x); }

// As in CUDA, a negative order gives NaN.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUFERRY_FOR_TYPE(T, f, bits)                                                                                 \
  T __cuferry_gpu_rsqrt##f(T x) { return __ocml_rsqrt_f##bits(x); }                                                  \
  T jn##f(int n, T x) { return n < 0 ? __builtin_nan("") : bessel_j(n, x); }                                         \
  T yn##f(int n, T x) { return n < 0 ? __builtin_nan("") : recur_upward(n, x, __ocml_y0_f64(x), __ocml_y1_f64(x)); } \
  T expm1##f(T x) { return __builtin_copysign##f(exp_minus_one(x), x); }                                             \
  T log1p##f(T x) { return __builtin_copysign##f(__ocml_log1p_f##bits(x), x); }                                      \
  T nan##f(const char*) { return __builtin_nan##f(""); }                                                             \
  T frexp##f(T x, int* exponent) { return __builtin_frexp##f(x, exponent); }                                         \
  T roundeven##f(T x) { return __builtin_rint##f(x); }                                                               \
  T scalbln##f(T x, long n) { return __builtin_ldexp##f(x, n < -9999 ? -9999 : n > 9999 ? 9999 : n); }               \
  long lrint##f(T x) { return static_cast<long>(__builtin_rint##f(x)); }                                             \
  long lround##f(T x) { return static_cast<long>(__builtin_round##f(x)); }                                           \
  long long llrint##f(T x) { return lrint##f(x); }                                                                   \
  long long llround##f(T x) { return lround##f(x); }                                                                 \
  T modf##f(T x, T* whole) {                                                                                         \
    *whole = __builtin_trunc##f(x);                                                                                  \
    return __builtin_copysign##f(__builtin_isinf(x) ? 0 : x - *whole, x);                                            \
  }                                                                                                                  \
  T remquo##f(T x, T y, int* quotient) {                                                                             \
    int bits_of_quotient = 0;                                                                                        \
    const T rest = __ocml_remquo_f##bits(x, y, (PrivateInt*)&bits_of_quotient);                                      \
    *quotient = bits_of_quotient;                                                                                    \
    return rest;                                                                                                     \
  }                                                                                                                  \
  void sincos##f(T x, T* sine, T* cosine) {                                                                          \
    *sine = __ocml_sin_f##bits(x);                                                                                   \
    *cosine = __ocml_cos_f##bits(x);                                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
CUFERRY_FOR_TYPE(float, f, 32)
CUFERRY_FOR_TYPE(double, , 64)

}  // extern "C"
