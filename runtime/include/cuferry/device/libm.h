// The C math library for device code, over the __cuferry_ functions that lowering supplies.
// This comes before <cmath> and <cstdlib>: their using-declarations then bring these overloads into std, where
// libstdc++'s own constexpr overloads and templates add the float, integer and mixed forms.
#pragma once

#include "arithmetic.h"

#define __CUFERRY_LOWERED(Result, name, parameters) \
  extern "C" __device__ Result __cuferry_##name parameters noexcept __attribute__((const));
#define __CUFERRY_FORWARD(Result, name, parameters, call) \
  __CUFERRY_DEVICE Result name parameters noexcept { return call; }
#define __CUFERRY_LIBM(Result, name, parameters, arguments) \
  __CUFERRY_LOWERED(Result, name, parameters)               \
  __CUFERRY_FORWARD(Result, name, parameters, __cuferry_##name arguments)
#define __CUFERRY_UNARY(name)                       \
  __CUFERRY_LIBM(double, name, (double __x), (__x)) \
  __CUFERRY_LIBM(float, name##f, (float __x), (__x))
#define __CUFERRY_BINARY(name)                                       \
  __CUFERRY_LIBM(double, name, (double __x, double __y), (__x, __y)) \
  __CUFERRY_LIBM(float, name##f, (float __x, float __y), (__x, __y))

// A function with a quick form, __sinf for sinf, which takes its place under --use_fast_math.
#ifdef __CUFERRY_FAST_MATH__
#define __CUFERRY_SINGLE(name, parameters, arguments)                               \
  __CUFERRY_FORWARD(float, name##f, parameters, __cuferry_fast_##name##f arguments) \
  __CUFERRY_FORWARD(float, name, parameters, __cuferry_fast_##name##f arguments)
#else
#define __CUFERRY_SINGLE(name, parameters, arguments) __CUFERRY_LIBM(float, name##f, parameters, arguments)
#endif
#define __CUFERRY_WITH_QUICK_FORM(name)                                             \
  __CUFERRY_LIBM(double, name, (double __x), (__x))                                 \
  __CUFERRY_LOWERED(float, fast_##name##f, (float))                                 \
  __CUFERRY_FORWARD(float, __##name##f, (float __x), __cuferry_fast_##name##f(__x)) \
  __CUFERRY_SINGLE(name, (float __x), (__x))

// clang-format off
__CUFERRY_WITH_QUICK_FORM(sin) __CUFERRY_WITH_QUICK_FORM(cos) __CUFERRY_WITH_QUICK_FORM(tan)
__CUFERRY_WITH_QUICK_FORM(exp) __CUFERRY_WITH_QUICK_FORM(exp2) __CUFERRY_WITH_QUICK_FORM(exp10)
__CUFERRY_WITH_QUICK_FORM(log) __CUFERRY_WITH_QUICK_FORM(log2) __CUFERRY_WITH_QUICK_FORM(log10)
__CUFERRY_WITH_QUICK_FORM(tanh)

__CUFERRY_UNARY(acos) __CUFERRY_UNARY(asin) __CUFERRY_UNARY(atan) __CUFERRY_UNARY(sinh) __CUFERRY_UNARY(cosh)
__CUFERRY_UNARY(acosh) __CUFERRY_UNARY(asinh) __CUFERRY_UNARY(atanh) __CUFERRY_UNARY(expm1) __CUFERRY_UNARY(log1p)
__CUFERRY_UNARY(sqrt) __CUFERRY_UNARY(cbrt) __CUFERRY_UNARY(erf) __CUFERRY_UNARY(erfc) __CUFERRY_UNARY(lgamma)
__CUFERRY_UNARY(tgamma) __CUFERRY_UNARY(j0) __CUFERRY_UNARY(j1) __CUFERRY_UNARY(y0) __CUFERRY_UNARY(y1)
__CUFERRY_UNARY(fabs) __CUFERRY_UNARY(ceil) __CUFERRY_UNARY(floor) __CUFERRY_UNARY(trunc) __CUFERRY_UNARY(round)
__CUFERRY_UNARY(rint) __CUFERRY_UNARY(nearbyint) __CUFERRY_UNARY(logb)

__CUFERRY_BINARY(atan2) __CUFERRY_BINARY(hypot) __CUFERRY_BINARY(fmod) __CUFERRY_BINARY(remainder)
__CUFERRY_BINARY(fmin) __CUFERRY_BINARY(fmax) __CUFERRY_BINARY(fdim) __CUFERRY_BINARY(copysign)
__CUFERRY_BINARY(nextafter)

__CUFERRY_LIBM(double, pow, (double __x, double __y), (__x, __y))
__CUFERRY_LOWERED(float, fast_powf, (float, float))
__CUFERRY_FORWARD(float, __powf, (float __x, float __y), __cuferry_fast_powf(__x, __y))
__CUFERRY_SINGLE(pow, (float __x, float __y), (__x, __y))

// The functions of one type T whose names end in `f`, which is empty for double.
#define __CUFERRY_OTHERS(T, f)                                                                                    \
  __CUFERRY_LIBM(T, fma##f, (T __x, T __y, T __z), (__x, __y, __z))                                               \
  __CUFERRY_LIBM(T, jn##f, (int __n, T __x), (__n, __x))                                                          \
  __CUFERRY_LIBM(T, yn##f, (int __n, T __x), (__n, __x))                                                          \
  __CUFERRY_LIBM(T, ldexp##f, (T __x, int __n), (__x, __n))                                                       \
  __CUFERRY_LIBM(int, ilogb##f, (T __x), (__x))                                                                   \
  __CUFERRY_FORWARD(T, scalbn##f, (T __x, int __n), ldexp##f(__x, __n))                                           \
  __CUFERRY_FORWARD(T, scalbln##f, (T __x, long __n), ldexp##f(__x, int(__cuferry::clamped(__n, -9999L, 9999L)))) \
  __CUFERRY_FORWARD(T, nan##f, (const char*), __builtin_nan##f(""))                                               \
  __CUFERRY_FORWARD(int, __isnan##f, (T __x), __builtin_isnan(__x))                                               \
  __CUFERRY_FORWARD(int, __isinf##f, (T __x), __builtin_isinf(__x))                                               \
  __CUFERRY_FORWARD(int, __finite##f, (T __x), __builtin_isfinite(__x))                                           \
  __CUFERRY_FORWARD(int, __signbit##f, (T __x), __builtin_signbit(__x))
__CUFERRY_OTHERS(double, )
__CUFERRY_OTHERS(float, f)
    // clang-format on

    namespace __cuferry {

  // Like libm's, these keep the three lowest bits of the quotient.
  __CUFERRY_DEVICE double remainder_and_quotient(double __x, double __y, int* __quotient) {
    const double __divisor = fabs(__y), __reduced = fmod(fabs(__x), 8 * __divisor);
    const int __low_bits = __double2int_rn(__reduced / __divisor - remainder(__reduced, __divisor) / __divisor) & 7;
    *__quotient = __signbit(__x) == __signbit(__y) ? __low_bits : -__low_bits;
    return remainder(__x, __y);
  }

}  // namespace __cuferry

// libstdc++'s float overloads of these are for the host alone, or do not saturate, so each has three forms.
#define __CUFERRY_OVERLOADED(T, f, ending)                                                           \
  __CUFERRY_FORWARD(long, lrint##ending, (T __x), __##T##2ll_rn(__x))                                \
  __CUFERRY_FORWARD(long, lround##ending, (T __x), __##T##2ll_rz(round##f(__x)))                     \
  __CUFERRY_FORWARD(long long, llrint##ending, (T __x), lrint##ending(__x))                          \
  __CUFERRY_FORWARD(long long, llround##ending, (T __x), lround##ending(__x))                        \
  __CUFERRY_FORWARD(T, frexp##ending, (T __x, int* __exponent), __builtin_frexp##f(__x, __exponent)) \
  __CUFERRY_FORWARD(T, remquo##ending, (T __x, T __y, int* __quotient),                              \
                    T(__cuferry::remainder_and_quotient(__x, __y, __quotient)))                      \
  __CUFERRY_DEVICE T modf##ending(T __x, T* __whole) noexcept {                                      \
    *__whole = trunc##f(__x);                                                                        \
    return copysign##f(__builtin_isinf(__x) ? T(0) : __x - *__whole, __x);                           \
  }
__CUFERRY_OVERLOADED(double, , )
__CUFERRY_OVERLOADED(float, f, f)
__CUFERRY_OVERLOADED(float, f, )

__CUFERRY_DEVICE void sincos(double __x, double* __sine, double* __cosine) noexcept {
  *__sine = sin(__x);
  *__cosine = cos(__x);
}
__CUFERRY_DEVICE void sincosf(float __x, float* __sine, float* __cosine) noexcept {
  *__sine = sinf(__x);
  *__cosine = cosf(__x);
}
__CUFERRY_DEVICE void __sincosf(float __x, float* __sine, float* __cosine) noexcept {
  *__sine = __sinf(__x);
  *__cosine = __cosf(__x);
}

// The most negative value is its own absolute value, as on the GPU.
__CUFERRY_FORWARD(int, abs, (int __n), __builtin_elementwise_abs(__n))
__CUFERRY_FORWARD(long, abs, (long __n), __builtin_elementwise_abs(__n))
__CUFERRY_FORWARD(long long, abs, (long long __n), __builtin_elementwise_abs(__n))
__CUFERRY_FORWARD(long, labs, (long __n), abs(__n))
__CUFERRY_FORWARD(long long, llabs, (long long __n), abs(__n))

#undef __CUFERRY_LOWERED
#undef __CUFERRY_FORWARD
#undef __CUFERRY_LIBM
#undef __CUFERRY_UNARY
#undef __CUFERRY_BINARY
#undef __CUFERRY_SINGLE
#undef __CUFERRY_WITH_QUICK_FORM
#undef __CUFERRY_OTHERS
#undef __CUFERRY_OVERLOADED
