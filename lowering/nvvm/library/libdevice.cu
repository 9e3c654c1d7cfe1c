// Our libdevice: the functions that NVVM IR calls as __nv_NAME. Each is the function of our headers that CUDA source
// would call, so both give the same results.
#define DEFINE(Result, name, parameters, ...) \
  extern "C" __device__ __attribute__((always_inline)) Result __nv_##name parameters { return __VA_ARGS__; }

// The function __nv_NAME of one to four parameters of a type A, which is `ours`.
#define OF_1(R, A, name, ours) DEFINE(R, name, (A a), ours(a))
#define OF_2(R, A, name, ours) DEFINE(R, name, (A a, A b), ours(a, b))
#define OF_3(R, A, name, ours) DEFINE(R, name, (A a, A b, A c), ours(a, b, c))
#define OF_4(R, A, name, ours) DEFINE(R, name, (A a, A b, A c, A d), ours(a, b, c, d))

// For double, and for float with `f` at the end of the name.
#define MATH(count, name) OF_##count(double, double, name, name) OF_##count(float, float, name##f, name##f)
#define INTRINSIC(count, R, A, name) OF_##count(R, A, name, __##name)
#define FAST(count, name) OF_##count(float, float, fast_##name, __##name)

using i64 = long long;
using u64 = unsigned long long;

// clang-format off
MATH(1, acos) MATH(1, acosh) MATH(1, asin) MATH(1, asinh) MATH(1, atan) MATH(1, atanh) MATH(1, cbrt) MATH(1, ceil)
MATH(1, cos) MATH(1, cosh) MATH(1, cospi) MATH(1, cyl_bessel_i0) MATH(1, cyl_bessel_i1) MATH(1, erf) MATH(1, erfc)
MATH(1, erfcinv) MATH(1, erfcx) MATH(1, erfinv) MATH(1, exp) MATH(1, exp10) MATH(1, exp2) MATH(1, expm1) MATH(1, fabs)
MATH(1, floor) MATH(1, j0) MATH(1, j1) MATH(1, lgamma) MATH(1, log) MATH(1, log10) MATH(1, log1p) MATH(1, log2)
MATH(1, logb) MATH(1, nearbyint) MATH(1, normcdf) MATH(1, normcdfinv) MATH(1, rcbrt) MATH(1, rint) MATH(1, round)
MATH(1, rsqrt) MATH(1, sin) MATH(1, sinh) MATH(1, sinpi) MATH(1, sqrt) MATH(1, tan) MATH(1, tanh) MATH(1, tgamma)
MATH(1, trunc) MATH(1, y0) MATH(1, y1)
MATH(2, atan2) MATH(2, copysign) MATH(2, fdim) MATH(2, fmax) MATH(2, fmin) MATH(2, fmod) MATH(2, hypot)
MATH(2, nextafter) MATH(2, pow) MATH(2, remainder) MATH(2, rhypot)
MATH(3, fma) MATH(3, norm3d) MATH(3, rnorm3d) MATH(4, norm4d) MATH(4, rnorm4d)

FAST(1, cosf) FAST(1, exp10f) FAST(1, expf) FAST(1, log10f) FAST(1, log2f) FAST(1, logf) FAST(1, sinf) FAST(1, tanf)
FAST(1, tanhf) FAST(2, fdividef) FAST(2, powf)
DEFINE(void, fast_sincosf, (float x, float* sine, float* cosine), __sincosf(x, sine, cosine))

#define OTHERS(T, f)                                                                                \
  OF_1(int, T, ilogb##f, ilogb##f)                                                                  \
  OF_1(i64, T, llrint##f, llrint##f)                                                                \
  OF_1(i64, T, llround##f, llround##f)                                                              \
  OF_1(T, const char*, nan##f, nan##f)                                                              \
  DEFINE(T, jn##f, (int n, T x), jn##f(n, x))                                                       \
  DEFINE(T, yn##f, (int n, T x), yn##f(n, x))                                                       \
  DEFINE(T, ldexp##f, (T x, int n), ldexp##f(x, n))                                                 \
  DEFINE(T, scalbn##f, (T x, int n), scalbn##f(x, n))                                               \
  DEFINE(T, powi##f, (T x, int n), pow(x, n))                                                       \
  DEFINE(T, frexp##f, (T x, int* exponent), frexp##f(x, exponent))                                  \
  DEFINE(T, modf##f, (T x, T* whole), modf##f(x, whole))                                            \
  DEFINE(T, remquo##f, (T x, T y, int* quotient), remquo##f(x, y, quotient))                        \
  DEFINE(T, norm##f, (int count, const T* values), norm##f(count, values))                          \
  DEFINE(T, rnorm##f, (int count, const T* values), rnorm##f(count, values))                        \
  DEFINE(void, sincos##f, (T x, T* sine, T* cosine), sincos##f(x, sine, cosine))                    \
  DEFINE(void, sincospi##f, (T x, T* sine, T* cosine), sincospi##f(x, sine, cosine))
OTHERS(double, )
OTHERS(float, f)

OF_1(int, double, isfinited, isfinite) OF_1(int, double, isinfd, isinf) OF_1(int, double, isnand, isnan)
OF_1(int, double, signbitd, signbit) OF_1(int, float, finitef, isfinite) OF_1(int, float, isinff, isinf)
OF_1(int, float, isnanf, isnan) OF_1(int, float, signbitf, signbit)

#define ARITHMETIC(mode, T, t)                                                                        \
  INTRINSIC(2, T, T, t##add_##mode) INTRINSIC(2, T, T, t##sub_##mode) INTRINSIC(2, T, T, t##mul_##mode) \
  INTRINSIC(2, T, T, t##div_##mode) INTRINSIC(1, T, T, t##rcp_##mode) INTRINSIC(1, T, T, t##sqrt_##mode)
#define CONVERSIONS(mode, Int, word)                                                                 \
  INTRINSIC(1, Int, float, float2##word##_##mode) INTRINSIC(1, Int, double, double2##word##_##mode)  \
  INTRINSIC(1, float, Int, word##2float_##mode) INTRINSIC(1, double, Int, word##2double_##mode)
#define ROUNDED(mode)                                                                                      \
  ARITHMETIC(mode, float, f) ARITHMETIC(mode, double, d)                                                   \
  INTRINSIC(3, float, float, fmaf_##mode) INTRINSIC(3, float, float, fmaf_ieee_##mode)                     \
  INTRINSIC(3, double, double, fma_##mode) INTRINSIC(1, float, double, double2float_##mode)                \
  CONVERSIONS(mode, int, int) CONVERSIONS(mode, unsigned, uint) CONVERSIONS(mode, i64, ll) CONVERSIONS(mode, u64, ull)
ROUNDED(rn) ROUNDED(rz) ROUNDED(ru) ROUNDED(rd)

INTRINSIC(1, float, float, frsqrt_rn) INTRINSIC(1, float, float, saturatef)
INTRINSIC(1, int, float, float_as_int) INTRINSIC(1, unsigned, float, float_as_uint)
INTRINSIC(1, float, int, int_as_float) INTRINSIC(1, float, unsigned, uint_as_float)
INTRINSIC(1, i64, double, double_as_longlong) INTRINSIC(1, double, i64, longlong_as_double)
INTRINSIC(1, int, double, double2hiint) INTRINSIC(1, int, double, double2loint) INTRINSIC(2, double, int, hiloint2double)

OF_1(int, int, abs, abs) OF_1(i64, i64, llabs, llabs)
OF_2(int, int, min, min) OF_2(unsigned, unsigned, umin, umin) OF_2(i64, i64, llmin, llmin) OF_2(u64, u64, ullmin, ullmin)
OF_2(int, int, max, max) OF_2(unsigned, unsigned, umax, umax) OF_2(i64, i64, llmax, llmax) OF_2(u64, u64, ullmax, ullmax)
INTRINSIC(1, unsigned, unsigned, brev) INTRINSIC(1, u64, u64, brevll) INTRINSIC(1, int, int, clz)
INTRINSIC(1, int, i64, clzll) INTRINSIC(1, int, int, ffs) INTRINSIC(1, int, i64, ffsll) INTRINSIC(1, int, unsigned, popc)
INTRINSIC(1, int, u64, popcll) INTRINSIC(2, int, int, hadd) INTRINSIC(2, int, int, rhadd) INTRINSIC(2, int, int, mul24)
INTRINSIC(2, int, int, mulhi) INTRINSIC(2, i64, i64, mul64hi) INTRINSIC(2, unsigned, unsigned, uhadd)
INTRINSIC(2, unsigned, unsigned, urhadd) INTRINSIC(2, unsigned, unsigned, umul24) INTRINSIC(2, unsigned, unsigned, umulhi)
INTRINSIC(2, u64, u64, umul64hi) INTRINSIC(3, unsigned, unsigned, byte_perm) INTRINSIC(3, unsigned, int, sad)
INTRINSIC(3, unsigned, unsigned, usad)

// These two take a half as its bits.
static __device__ unsigned short narrowed(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
static __device__ float widened(unsigned short bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}
OF_1(unsigned short, float, float2half_rn, narrowed) OF_1(float, unsigned short, half2float, widened)
// clang-format on
