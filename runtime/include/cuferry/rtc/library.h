// What NVRTC has built in of the standard headers that nvcc includes.
#pragma once

#include "utility.h"

__CUFERRY_INTRINSIC void __assertfail(const char* __condition, const char* __file, unsigned __line,
                                      const char* __function, size_t /*character size*/) {
  __cuferry_assert_fail(__condition, __file, __line, __function);
}

// The overloads are NVRTC's own few, and not the standard's: fmod(1.0f, 2) is a float.
#define __CUFERRY_UNARY(name) \
  __CUFERRY_INTRINSIC float name(float __x) { return name##f(__x); }
#define __CUFERRY_BINARY(name, Second) \
  __CUFERRY_INTRINSIC float name(float __x, Second __y) { return name##f(__x, __y); }
#define __CUFERRY_CLASSES(T)                                                  \
  __CUFERRY_INTRINSIC int isnan(T __x) { return __builtin_isnan(__x); }       \
  __CUFERRY_INTRINSIC int isinf(T __x) { return __builtin_isinf(__x); }       \
  __CUFERRY_INTRINSIC int isfinite(T __x) { return __builtin_isfinite(__x); } \
  __CUFERRY_INTRINSIC int signbit(T __x) { return __builtin_signbit(__x); }   \
  __CUFERRY_INTRINSIC T abs(T __x) { return __builtin_elementwise_abs(__x); }

// clang-format off
#ifndef __CUFERRY_FAST_MATH__
__CUFERRY_UNARY(sin) __CUFERRY_UNARY(cos) __CUFERRY_UNARY(tan) __CUFERRY_UNARY(exp) __CUFERRY_UNARY(exp2)
__CUFERRY_UNARY(log) __CUFERRY_UNARY(log2) __CUFERRY_UNARY(log10) __CUFERRY_UNARY(tanh) __CUFERRY_BINARY(pow, float)
#endif
__CUFERRY_UNARY(acos) __CUFERRY_UNARY(asin) __CUFERRY_UNARY(atan) __CUFERRY_UNARY(sinh) __CUFERRY_UNARY(cosh)
__CUFERRY_UNARY(acosh) __CUFERRY_UNARY(asinh) __CUFERRY_UNARY(atanh) __CUFERRY_UNARY(expm1) __CUFERRY_UNARY(log1p)
__CUFERRY_UNARY(sqrt) __CUFERRY_UNARY(cbrt) __CUFERRY_UNARY(erf) __CUFERRY_UNARY(erfc) __CUFERRY_UNARY(lgamma)
__CUFERRY_UNARY(tgamma) __CUFERRY_UNARY(fabs) __CUFERRY_UNARY(ceil) __CUFERRY_UNARY(floor) __CUFERRY_UNARY(trunc)
__CUFERRY_UNARY(round) __CUFERRY_UNARY(rint) __CUFERRY_UNARY(nearbyint) __CUFERRY_UNARY(logb)
__CUFERRY_BINARY(atan2, float) __CUFERRY_BINARY(hypot, float) __CUFERRY_BINARY(fmod, float)
__CUFERRY_BINARY(remainder, float) __CUFERRY_BINARY(fmin, float) __CUFERRY_BINARY(fmax, float)
__CUFERRY_BINARY(fdim, float) __CUFERRY_BINARY(copysign, float) __CUFERRY_BINARY(nextafter, float)
__CUFERRY_BINARY(ldexp, int) __CUFERRY_BINARY(scalbn, int) __CUFERRY_BINARY(scalbln, long)
__CUFERRY_CLASSES(float) __CUFERRY_CLASSES(double)
#undef __CUFERRY_UNARY
#undef __CUFERRY_BINARY
#undef __CUFERRY_CLASSES

__CUFERRY_INTRINSIC int ilogb(float __x) { return ilogbf(__x); }
// clang-format on
__CUFERRY_INTRINSIC float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
__CUFERRY_INTRINSIC double copysign(float __x, double __y) { return copysign(double(__x), __y); }
__CUFERRY_INTRINSIC double copysign(double __x, float __y) { return copysign(__x, double(__y)); }
__CUFERRY_INTRINSIC double pow(double __x, int __n) { return pow(__x, double(__n)); }
// A float cannot hold every exponent, and the quick powf takes no negative base.
__CUFERRY_INTRINSIC float pow(float __x, int __n) { return float(pow(double(__x), double(__n))); }
