// The numerical methods behind the math functions that CUDA adds to C's. They serve the host and the device.
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "bits.h"

namespace __cuferry {

constexpr double __pi = 3.141592653589793, __pi_rest = 1.2246467991473532e-16;
constexpr double __half_root_pi = 0.886226925452758, __root_two = 1.4142135623730951;

// sin(pi * __x + __quarter_turns * pi / 2). The reduction to |x| <= 1/4 is exact.
template <class _Real>
__CUFERRY_HOST_DEVICE _Real sine_of_half_turns(_Real __x, int __quarter_turns) {
  const _Real __within_turn = __x - 2 * ::rint(__x / 2);
  const _Real __quadrant = ::rint(2 * __within_turn), __rest = __within_turn - __quadrant / 2;
  constexpr _Real __pi_low = _Real(__pi - _Real(__pi) + __pi_rest);
  const _Real __angle = ::fma(__rest, _Real(__pi), __rest * __pi_low);
  const int __turns = (__quadrant == __quadrant ? int(__quadrant) : 0) + __quarter_turns;
  // The builtins stay precise under --use_fast_math.
  const _Real __value = __turns & 1 ? __builtin_elementwise_cos(__angle) : __builtin_elementwise_sin(__angle);
  if (__value == 0) return __quarter_turns == 0 ? ::copysign(_Real(0), __x) : _Real(0);
  return __turns & 2 ? -__value : __value;
}

// exp(x^2) * erfc(x)
__CUFERRY_REPLACEABLE __host__ __device__ double scaled_erfc(double __x) {
  if (__x > 26) {
    const double __step = -0.5 / __x / __x;
    double __series = 1;
    for (int __k = 17; __k > 0; __k -= 2) __series = 1 + __series * __step * __k;
    return __series * (0.5 / __half_root_pi) / __x;
  }
  if (__x < -27) return __builtin_huge_val();
  const double __square = ::fma(__x, __x, 0.0);
  return ::exp(__square) * ::erfc(__x) * (1 + ::fma(__x, __x, -__square));
}

// One step of Halley's method for erf, from the step of Newton's.
__CUFERRY_HOST_DEVICE double halley_step(double __x, double __newton) { return __x - __newton / (1 + __x * __newton); }

// Each step triples the correct digits of a start that has three or more: a float needs one, a double two.
template <class _Real>
constexpr int halley_steps() {
  return sizeof(_Real) / sizeof(float);
}

// The inverse of erf for |y| <= 1/2, started from its power series.
template <class _Real>
__host__ __device__ double central_inverse_erf(double __y) {
  const double __z = __half_root_pi * __y, __z2 = __z * __z;
  double __x = __z * (1 + __z2 * (1. / 3 + __z2 * (7. / 30 + __z2 * (127. / 630))));
  if (__z2 < 1e-5) return __x;
  for (int __i = 0; __i < halley_steps<_Real>(); __i++) {
    __x = halley_step(__x, (::erf(__x) - __y) * ::exp(__x * __x) * __half_root_pi);
  }
  return __x;
}

// The inverse of erfc for y <= 1/2, started from formula 26.2.23 of Abramowitz and Stegun.
template <class _Real>
__host__ __device__ double tail_inverse_erfc(double __y) {
  if (__y == 0) return __builtin_huge_val();
  const double __log = ::log(__y), __t = ::sqrt(2 * (0.6931471805599453 - __log));
  double __x = (__t - (2.515517 + __t * (0.802853 + __t * 0.010328)) /
                          (1 + __t * (1.432788 + __t * (0.189269 + __t * 0.001308)))) /
               __root_two;
  for (int __i = 0; __i < halley_steps<_Real>(); __i++) {
    const bool __would_underflow = sizeof(_Real) == sizeof(double) && __y < 1e-290;
    const double __excess =
        __would_underflow ? ::exp(__x * __x + __log) - scaled_erfc(__x) : (__y - ::erfc(__x)) * ::exp(__x * __x);
    __x = halley_step(__x, __excess * __half_root_pi);
  }
  return __x;
}

template <class _Real>
__CUFERRY_HOST_DEVICE double inverse_erf(double __y) {
  return ::fabs(__y) <= 0.5 ? central_inverse_erf<_Real>(__y)
                            : ::copysign(tail_inverse_erfc<_Real>(1 - ::fabs(__y)), __y);
}

template <class _Real>
__CUFERRY_HOST_DEVICE double inverse_erfc(double __y) {
  return __y < 0.5 ? tail_inverse_erfc<_Real>(__y) : inverse_erf<_Real>(1 - __y);
}

// In the tail erfc magnifies the rounding of x / sqrt(2), so the part that is lost is put back to first order.
__CUFERRY_HOST_INTRINSIC double normal_distribution(double __x) {
  const double __high = -0.7071067811865476, __low = 4.833646656726457e-17;
  const double __t = ::fma(__x, __high, 0.0), __lost = ::fma(__x, __high, -__t) + __x * __low;
  return 0.5 * ::erfc(__t) * (__t > 1 && __t < 30 ? 1 - 2 * __t * __lost : 1);
}

// The modified Bessel function of order 0 or 1: its power series, and far out its asymptotic one.
template <int _Order>
__host__ __device__ double modified_bessel(double __x) {
  const double __size = ::fabs(__x), __half = __size / 2;
  double __term = 1, __sum = 1;
  if (__size < 20) {
    for (int __k = 1; __term > 1e-18 * __sum; __k++)
      __sum += __term = __term * __half * __half / (__k * (__k + _Order));
    return _Order == 0 ? __sum : __sum * (__x / 2);
  }
  for (int __k = 1; __k < 30; __k++)
    __sum += __term *= ((2 * __k - 1) * (2 * __k - 1) - 4 * _Order) / (8 * __k * __size);
  const double __growth = ::exp(__half);
  const double __value = ::isinf(__x) ? __size : __growth * (__sum / ::sqrt(2 * __pi * __size)) * __growth;
  return _Order == 0 ? __value : ::copysign(__value, __x);
}

// The Euclidean norm or its reciprocal. Scaling by a power of two keeps the squares in range.
template <bool _Reciprocal, class _Real>
__host__ __device__ _Real euclidean_norm(int __count, const _Real* __values) {
  double __largest = 0, __sum = 0;
  for (int __i = 0; __i < __count; __i++) __largest = ::fmax(__largest, double(::fabs(__values[__i])));
  if (::isinf(__largest)) return _Real(_Reciprocal ? 0 : __largest);
  const double __two_to_600 = 4.149515568880993e180;
  const double __scale = __largest > 1e100 ? 1 / __two_to_600 : __largest < 1e-100 ? __two_to_600 : 1;
  for (int __i = 0; __i < __count; __i++) __sum += (__values[__i] * __scale) * (__values[__i] * __scale);
  return _Real(_Reciprocal ? __scale / ::sqrt(__sum) : ::sqrt(__sum) / __scale);
}

template <bool _Reciprocal, class _Real, class... _Reals>
__CUFERRY_HOST_DEVICE _Real norm_of(_Real __first, _Reals... __rest) {
  const _Real __values[] = {__first, __rest...};
  return euclidean_norm<_Reciprocal>(1 + sizeof...(__rest), __values);
}

}  // namespace __cuferry
