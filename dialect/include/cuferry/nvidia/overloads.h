// The overloads in which nvcc's headers and clang's differ.
#pragma once
#pragma clang system_header

// C++11 computes a power with an integer exponent in double precision. clang has overloads that multiply repeatedly,
// in the base's precision; an enable_if attribute makes these preferred to them.
static __device__ __forceinline__ double pow(double __base, int __exponent) __attribute__((enable_if(true, ""))) {
  if (__builtin_constant_p(__exponent) && __exponent == 2) return __base * __base;
  return __nv_pow(__base, __exponent);
}
static __device__ __forceinline__ double pow(float __base, int __exponent) __attribute__((enable_if(true, ""))) {
  return pow((double)__base, __exponent);
}

// clang's give an infinity or a zero for any number if the exponent is beyond an int.
static __device__ __forceinline__ int __cuferry_exponent(long __n) {
  return __n < -9999 ? -9999 : __n > 9999 ? 9999 : __n;
}
static __device__ __forceinline__ double scalbln(double __x, long __n) __attribute__((enable_if(true, ""))) {
  return scalbn(__x, __cuferry_exponent(__n));
}
static __device__ __forceinline__ float scalblnf(float __x, long __n) __attribute__((enable_if(true, ""))) {
  return scalbnf(__x, __cuferry_exponent(__n));
}
static __device__ __forceinline__ float scalbln(float __x, long __n) __attribute__((enable_if(true, ""))) {
  return scalblnf(__x, __n);
}

static __device__ __forceinline__ clock_t clock() { return clock64(); }

namespace std {
using ::clock;
using ::pow;
using ::scalbln;
using ::scalblnf;
}  // namespace std

// On the host. As templates, they give way to a program's own definitions.
#if __cplusplus >= 201103L
enum __cuferry_replaceable {};
#define __CUFERRY_ON_HOST                                    \
  template <__cuferry_replaceable = __cuferry_replaceable()> \
  static inline
#else
#define __CUFERRY_ON_HOST static inline
#endif

#define __CUFERRY_MIN_MAX(min, max, Result, A, B)                                                              \
  __CUFERRY_ON_HOST Result min(A __a, B __b) { return (Result)__a < (Result)__b ? (Result)__a : (Result)__b; } \
  __CUFERRY_ON_HOST Result max(A __a, B __b) { return (Result)__a > (Result)__b ? (Result)__a : (Result)__b; }
#define __CUFERRY_INTEGER_MIN_MAX(Type)                                    \
  __CUFERRY_MIN_MAX(min, max, Type, Type, Type)                            \
  __CUFERRY_MIN_MAX(min, max, unsigned Type, unsigned Type, unsigned Type) \
  __CUFERRY_MIN_MAX(min, max, unsigned Type, Type, unsigned Type)          \
  __CUFERRY_MIN_MAX(min, max, unsigned Type, unsigned Type, Type)
#define __CUFERRY_REAL_MIN_MAX(Result, A, B, suffix)                                      \
  __CUFERRY_ON_HOST Result min(A __a, B __b) { return __builtin_fmin##suffix(__a, __b); } \
  __CUFERRY_ON_HOST Result max(A __a, B __b) { return __builtin_fmax##suffix(__a, __b); }

__CUFERRY_INTEGER_MIN_MAX(int)
__CUFERRY_INTEGER_MIN_MAX(long)
__CUFERRY_INTEGER_MIN_MAX(long long)
__CUFERRY_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
__CUFERRY_MIN_MAX(llmin, llmax, long long, long long, long long)
__CUFERRY_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
__CUFERRY_REAL_MIN_MAX(float, float, float, f)
__CUFERRY_REAL_MIN_MAX(double, double, double, )
__CUFERRY_REAL_MIN_MAX(double, float, double, )
__CUFERRY_REAL_MIN_MAX(double, double, float, )

__CUFERRY_ON_HOST float exp10(float __x) { return exp10f(__x); }
__CUFERRY_ON_HOST float erfinv(float __x) { return erfinvf(__x); }
__CUFERRY_ON_HOST float j0(float __x) { return j0f(__x); }
__CUFERRY_ON_HOST float j1(float __x) { return j1f(__x); }
__CUFERRY_ON_HOST float y0(float __x) { return y0f(__x); }
__CUFERRY_ON_HOST float y1(float __x) { return y1f(__x); }
__CUFERRY_ON_HOST float jn(int __n, float __x) { return jnf(__n, __x); }
__CUFERRY_ON_HOST float yn(int __n, float __x) { return ynf(__n, __x); }
__CUFERRY_ON_HOST void sincos(float __x, float* __sine, float* __cosine) { sincosf(__x, __sine, __cosine); }

#undef __CUFERRY_REAL_MIN_MAX
#undef __CUFERRY_INTEGER_MIN_MAX
#undef __CUFERRY_MIN_MAX
#undef __CUFERRY_ON_HOST
