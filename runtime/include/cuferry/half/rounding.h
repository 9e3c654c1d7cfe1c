// Rounding in each of IEEE 754's modes, for the host as for the device: take the nearest result, find on which side
// of it the exact one lies, and step to the neighbour if the mode asks for that.
#pragma once

#include "../device/bits.h"

#define __CUFERRY_EACH_ROUNDING(X) X(rn) X(rz) X(ru) X(rd)

namespace __cuferry {

// To nearest, toward zero, up, down.
enum class Rounding { __rn, __rz, __ru, __rd };

template <class _Real>
__CUFERRY_HOST_DEVICE int sign_of(_Real __x) {
  return (__x > 0) - (__x < 0);
}

// __side is the sign of (exact result - __nearest).
template <Rounding _Mode, class _Real>
__CUFERRY_HOST_DEVICE _Real redirect(_Real __nearest, int __side) {
  if (_Mode == Rounding::__rn) return __nearest;
  const BitsOf<_Real> __bits = bit_cast<BitsOf<_Real>>(__nearest);
  const bool __negative = __bits >> (8 * sizeof(_Real) - 1);
  const int __outward = __negative ? -__side : __side;
  const bool __rounds_outward = _Mode == (__negative ? Rounding::__rd : Rounding::__ru);
  const int __step = __rounds_outward ? int(__outward > 0) : -int(__outward < 0);
  return bit_cast<_Real>(BitsOf<_Real>(__bits + __step));
}

// Truncated, with the last bit set if inexact. Rounding this again to a narrower type is as good as rounding once.
template <class _Real>
__CUFERRY_HOST_DEVICE _Real to_odd(_Real __nearest, int __side) {
  return bit_cast<_Real>(
      BitsOf<_Real>(bit_cast<BitsOf<_Real>>(redirect<Rounding::__rz>(__nearest, __side)) | (__side != 0)));
}

// The side of __nearest, which a conversion made from a number, on which that number lies.
__CUFERRY_HOST_DEVICE int side_of(double __x, float __nearest) {
  return (__x > double(__nearest)) - (__x < double(__nearest));
}
template <class _Int, class _Real>
__CUFERRY_HOST_DEVICE int side_of(_Int __n, _Real __nearest) {
  constexpr _Int __half_range = _Int(1) << (8 * sizeof(_Int) - (_Int(-1) < _Int(1) ? 2 : 1));
  if (__nearest >= 2 * _Real(__half_range)) return -1;
  return (__n > _Int(__nearest)) - (__n < _Int(__nearest));
}

// From a double or an integer.
template <class _From>
__CUFERRY_HOST_DEVICE float to_odd_float(_From __x) {
  return to_odd(float(__x), side_of(__x, float(__x)));
}

// Knuth's two-sum: what rounding took from __sum = __a + __b.
template <class _Real>
__CUFERRY_HOST_DEVICE _Real sum_error(_Real __a, _Real __b, _Real __sum) {
  const _Real __b_part = __sum - __a;
  return (__a - (__sum - __b_part)) + (__b - __b_part);
}

template <class _Real>
__CUFERRY_HOST_DEVICE _Real add_to_odd(_Real __a, _Real __b) {
  const _Real __sum = __a + __b;
  return to_odd(__sum, sign_of(sum_error(__a, __b, __sum)));
}

// Truncation is left to the conversion that follows.
template <Rounding _Mode>
__CUFERRY_HOST_DEVICE float to_integral(float __x) {
  if (_Mode == Rounding::__rn) return __builtin_rintf(__x);
  return _Mode == Rounding::__rz ? __x : _Mode == Rounding::__ru ? __builtin_ceilf(__x) : __builtin_floorf(__x);
}

// Saturates. A NaN gives the top bit alone in 64 bits, and otherwise 0, as on NVIDIA's GPUs.
template <class _Int, Rounding _Mode = Rounding::__rz>
__CUFERRY_HOST_DEVICE _Int to_integer(float __unrounded) {
  constexpr _Int __top_bit = _Int(BitsOf<_Int>(1) << (8 * sizeof(_Int) - 1));
  constexpr _Int __lowest = _Int(-1) < _Int(1) ? __top_bit : 0, __highest = _Int(~__lowest);
  constexpr _Int __of_nan = sizeof(_Int) == 8 ? __top_bit : 0;
  const float __x = to_integral<_Mode>(__unrounded);
  const _Int __in_range = _Int(__x > float(__lowest) && __x < float(__highest) ? __x : 0);
  const _Int __bounded_below = __x <= float(__lowest) ? __lowest : __in_range;
  const _Int __bounded = __x >= float(__highest) ? __highest : __bounded_below;
  return __x != __x ? __of_nan : __bounded;
}

}  // namespace __cuferry
