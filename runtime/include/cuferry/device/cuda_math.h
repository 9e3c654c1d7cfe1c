// The math functions and overloads that nvcc declares beyond the standard library's, most of them for the host too.
#pragma once

#include "special_functions.h"

namespace __cuferry {

#if defined(__CUDA_ARCH__) && defined(__NVPTX__)
extern "C" __device__ float __cuferry_rsqrtf(float) noexcept __attribute__((const));
extern "C" __device__ double __cuferry_rsqrt(double) noexcept __attribute__((const));
__CUFERRY_HOST_DEVICE float reciprocal_root(float __x) { return __cuferry_rsqrtf(__x); }
__CUFERRY_HOST_DEVICE double reciprocal_root(double __x) { return __cuferry_rsqrt(__x); }
#else
template <class _Real>
__CUFERRY_HOST_DEVICE _Real reciprocal_root(_Real __x) {
  return 1 / sqrt(__x);
}
#endif

}  // namespace __cuferry

#define __CUFERRY_EXTRA(T, name, parameters, value) \
  __CUFERRY_HOST_INTRINSIC T name parameters { return static_cast<T>(value); }

// Each exists for double, for float with `f` at the end of its name, and as an overload for float.
#define __CUFERRY_OVERLOADED(T, f)                                                                              \
  __CUFERRY_EXTRA(T, rsqrt##f, (T __x), __cuferry::reciprocal_root(__x))                                        \
  __CUFERRY_EXTRA(T, rcbrt##f, (T __x), 1 / cbrt(__x))                                                          \
  __CUFERRY_EXTRA(T, sinpi##f, (T __x), __cuferry::sine_of_half_turns(__x, 0))                                  \
  __CUFERRY_EXTRA(T, cospi##f, (T __x), __cuferry::sine_of_half_turns(__x, 1))                                  \
  __CUFERRY_EXTRA(T, erfinv##f, (T __x), __cuferry::inverse_erf<T>(__x))                                        \
  __CUFERRY_EXTRA(T, erfcinv##f, (T __x), __cuferry::inverse_erfc<T>(__x))                                      \
  __CUFERRY_EXTRA(T, erfcx##f, (T __x), __cuferry::scaled_erfc(__x))                                            \
  __CUFERRY_EXTRA(T, normcdf##f, (T __x), __cuferry::normal_distribution(__x))                                  \
  __CUFERRY_EXTRA(T, normcdfinv##f, (T __x), 0 - __cuferry::__root_two * __cuferry::inverse_erfc<T>(2.0 * __x)) \
  __CUFERRY_EXTRA(T, cyl_bessel_i0##f, (T __x), __cuferry::modified_bessel<0>(__x))                             \
  __CUFERRY_EXTRA(T, cyl_bessel_i1##f, (T __x), __cuferry::modified_bessel<1>(__x))                             \
  __CUFERRY_HOST_INTRINSIC void sincospi##f(T __x, T* __sine, T* __cosine) {                                    \
    *__sine = __cuferry::sine_of_half_turns(__x, 0);                                                            \
    *__cosine = __cuferry::sine_of_half_turns(__x, 1);                                                          \
  }
__CUFERRY_OVERLOADED(double, )
__CUFERRY_OVERLOADED(float, f)
__CUFERRY_OVERLOADED(float, )

#define __CUFERRY_NORMS(T, r, f, reciprocal)                                                             \
  __CUFERRY_INTRINSIC T r##norm##f(int __count, const T* __values) {                                     \
    return __cuferry::euclidean_norm<reciprocal>(__count, __values);                                     \
  }                                                                                                      \
  __CUFERRY_EXTRA(T, r##norm3d##f, (T __x, T __y, T __z), __cuferry::norm_of<reciprocal>(__x, __y, __z)) \
  __CUFERRY_EXTRA(T, r##norm4d##f, (T __x, T __y, T __z, T __w), __cuferry::norm_of<reciprocal>(__x, __y, __z, __w))
__CUFERRY_NORMS(double, , , false)
__CUFERRY_NORMS(double, r, , true)
__CUFERRY_NORMS(float, , f, false)
__CUFERRY_NORMS(float, r, f, true)
__CUFERRY_EXTRA(double, rhypot, (double __x, double __y), __cuferry::norm_of<true>(__x, __y))
__CUFERRY_EXTRA(float, rhypotf, (float __x, float __y), __cuferry::norm_of<true>(__x, __y))

// The float overloads of glibc's extensions.
__CUFERRY_EXTRA(float, exp10, (float __x), exp10f(__x))
__CUFERRY_EXTRA(float, j0, (float __x), j0f(__x))
__CUFERRY_EXTRA(float, j1, (float __x), j1f(__x))
__CUFERRY_EXTRA(float, y0, (float __x), y0f(__x))
__CUFERRY_EXTRA(float, y1, (float __x), y1f(__x))
__CUFERRY_EXTRA(float, jn, (int __n, float __x), jnf(__n, __x))
__CUFERRY_EXTRA(float, yn, (int __n, float __x), ynf(__n, __x))
__CUFERRY_HOST_INTRINSIC void sincos(float __x, float* __sine, float* __cosine) { sincosf(__x, __sine, __cosine); }

// The quotient is zero for a divisor beyond 2^126, as documented for the GPU.
__CUFERRY_INTRINSIC float __fdividef(float __x, float __y) {
  return __x / (fabsf(__y) > 8.5070592e37f ? copysignf(__builtin_huge_valf(), __y) : __y);
}
__CUFERRY_INTRINSIC float fdividef(float __x, float __y) { return __x / __y; }
__CUFERRY_INTRINSIC double fdivide(double __x, double __y) { return __x / __y; }
__CUFERRY_INTRINSIC float __saturatef(float __x) { return __x > 0 ? __cuferry::lesser(__x, 1.0f) : 0.0f; }

#define __CUFERRY_INTEGER_EXTREMES(T, prefix, A, B)                               \
  __CUFERRY_EXTRA(T, prefix##min, (A __a, B __b), __cuferry::lesser<T>(__a, __b)) \
  __CUFERRY_EXTRA(T, prefix##max, (A __a, B __b), __cuferry::greater<T>(__a, __b))
#define __CUFERRY_EXTREMES_OF_WIDTH(Signed, Unsigned)        \
  __CUFERRY_INTEGER_EXTREMES(Signed, , Signed, Signed)       \
  __CUFERRY_INTEGER_EXTREMES(Unsigned, , Unsigned, Unsigned) \
  __CUFERRY_INTEGER_EXTREMES(Unsigned, , Signed, Unsigned)   \
  __CUFERRY_INTEGER_EXTREMES(Unsigned, , Unsigned, Signed)
#define __CUFERRY_REAL_EXTREMES(T, f, A, B)                        \
  __CUFERRY_EXTRA(T, min, (A __a, B __b), fmin##f(T(__a), T(__b))) \
  __CUFERRY_EXTRA(T, max, (A __a, B __b), fmax##f(T(__a), T(__b)))

__CUFERRY_EXTREMES_OF_WIDTH(int, unsigned)
__CUFERRY_EXTREMES_OF_WIDTH(long, unsigned long)
__CUFERRY_EXTREMES_OF_WIDTH(long long, unsigned long long)
__CUFERRY_INTEGER_EXTREMES(unsigned, u, unsigned, unsigned)
__CUFERRY_INTEGER_EXTREMES(long long, ll, long long, long long)
__CUFERRY_INTEGER_EXTREMES(unsigned long long, ull, unsigned long long, unsigned long long)
__CUFERRY_REAL_EXTREMES(float, f, float, float)
__CUFERRY_REAL_EXTREMES(double, , double, double)
__CUFERRY_REAL_EXTREMES(double, , float, double)
__CUFERRY_REAL_EXTREMES(double, , double, float)

#undef __CUFERRY_EXTRA
#undef __CUFERRY_OVERLOADED
#undef __CUFERRY_NORMS
#undef __CUFERRY_INTEGER_EXTREMES
#undef __CUFERRY_EXTREMES_OF_WIDTH
#undef __CUFERRY_REAL_EXTREMES
