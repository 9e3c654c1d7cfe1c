// Small tools that the device library shares. Names that a program's macros could meet are reserved ones.
#pragma once

#include "../../host_defines.h"

// --ftz spares a function that calls this, and all that it calls. The lowering knows it by its name.
extern "C" __host__ __device__ __CUFERRY_INLINE void __cuferry_keep_denormals() {}

namespace __cuferry {

template <class _To, class _From>
__CUFERRY_HOST_DEVICE _To bit_cast(const _From& __from) {
  static_assert(sizeof(_To) == sizeof(_From), "the sizes must match");
  _To __to;
  __builtin_memcpy(static_cast<void*>(&__to), &__from, sizeof __to);
  return __to;
}

template <class _Tp>
__CUFERRY_HOST_DEVICE _Tp lesser(_Tp __a, _Tp __b) {
  return __b < __a ? __b : __a;
}
template <class _Tp>
__CUFERRY_HOST_DEVICE _Tp greater(_Tp __a, _Tp __b) {
  return __a < __b ? __b : __a;
}
template <class _Tp>
__CUFERRY_HOST_DEVICE _Tp clamped(_Tp __x, _Tp __low, _Tp __high) {
  return lesser(greater(__x, __low), __high);
}

template <int _Size>
struct UnsignedOfSize;
template <>
struct UnsignedOfSize<1> {
  typedef unsigned char type;
};
template <>
struct UnsignedOfSize<2> {
  typedef unsigned short type;
};
template <>
struct UnsignedOfSize<4> {
  typedef unsigned int type;
};
template <>
struct UnsignedOfSize<8> {
  typedef unsigned long long type;
};
template <>
struct UnsignedOfSize<16> {
  __extension__ typedef unsigned __int128 type;
};

// The unsigned integer that holds the bits of a _Tp.
template <class _Tp>
using BitsOf = typename UnsignedOfSize<sizeof(_Tp)>::type;

// Keeps a parameter out of template argument deduction.
template <class _Tp>
struct Identity {
  typedef _Tp type;
};
template <class _Tp>
using NotDeduced = typename Identity<_Tp>::type;

}  // namespace __cuferry
