// The bit patterns of floating-point formats narrower than float, to and from float.
#pragma once

#include "rounding.h"

// Where the GPU computes in half precision, a NaN keeps the bits that it gives: one instruction stays one.
#if defined(__CUDA_ARCH__) && defined(__CUFERRY_PACKED_INSTRUCTIONS__)
#define __CUFERRY_NATIVE_HALF
// Elsewhere the lowering knows PTX's arithmetic as such, and finds the quickest way that is exact.
#elif defined(__CUDA_ARCH__) && defined(__CUFERRY_LOWERING__)
#define __CUFERRY_HALF_IN_PTX
#endif

namespace __cuferry {

// A binary format with subnormals, taken without its sign, and without a bound on the exponent.
template <int _ExponentBits, int _FractionBits>
struct Magnitude {
  static constexpr int __bias = (1 << (_ExponentBits - 1)) - 1;

  // __outward asks for the next value away from zero instead of truncation; __nearest overrides both.
  __CUFERRY_HOST_DEVICE unsigned encode_bits(float __x, bool __nearest, bool __outward) {
    const unsigned __bits = bit_cast<unsigned>(__x) & 0x7fffffff;
    const int __above_subnormal = greater(int(__bits >> 23), 1) - (128 - __bias);
    const unsigned __significand = (__bits & 0x7fffff) | (__bits >> 23 ? 0x800000 : 0);
    const int __shift = lesser(23 - _FractionBits + greater(-__above_subnormal, 0), 25);
    const unsigned __kept = __significand >> __shift, __dropped = __significand - (__kept << __shift);
    const bool __step = __nearest ? __dropped + (__kept & 1) > 1u << (__shift - 1) : __outward && __dropped != 0;
    return (unsigned(greater(__above_subnormal, 0)) << _FractionBits) + __kept + __step;
  }

  __CUFERRY_HOST_DEVICE float decode_bits(unsigned __code) {
    if (__code >> _FractionBits == 0) return float(__code) * bit_cast<float>((128 - __bias - _FractionBits) << 23);
    return bit_cast<float>((__code << (23 - _FractionBits)) + ((127 - __bias) << 23));
  }
};

// A 16-bit format with IEEE 754's infinities. Every NaN that a conversion makes is the GPU's, 0x7fff.
template <int _ExponentBits>
struct Format16 {
  typedef Magnitude<_ExponentBits, 15 - _ExponentBits> Unsigned;
  static constexpr unsigned __infinity = ((1u << _ExponentBits) - 1) << (15 - _ExponentBits), __nan = 0x7fff;
  static constexpr bool __has_float_denormals = _ExponentBits == 8;

  template <Rounding _Mode>
  __CUFERRY_HOST_DEVICE unsigned short encode_in_software(float __x) {
    const unsigned __sign = bit_cast<unsigned>(__x) >> 31;
    const bool __nearest = _Mode == Rounding::__rn, __outward = _Mode == (__sign ? Rounding::__rd : Rounding::__ru);
    const unsigned __limit = __nearest || __outward || __builtin_isinf(__x) ? __infinity : __infinity - 1;
    const unsigned __code = __sign << 15 | lesser(Unsigned::encode_bits(__x, __nearest, __outward), __limit);
    return static_cast<unsigned short>(__x != __x ? __nan : __code);
  }
};

struct HalfFormat : Format16<5> {
  // Holds a product exactly, far from overflow and underflow.
  typedef float Product;

  template <Rounding _Mode>
  __CUFERRY_HOST_DEVICE unsigned short encode_bits(float __x) {
#ifdef __CUFERRY_NATIVE_HALF
    if (_Mode == Rounding::__rn) return bit_cast<unsigned short>(_Float16(__x));
#elif defined(__CUDA_ARCH__)
    if (_Mode == Rounding::__rn) return __x != __x ? __nan : bit_cast<unsigned short>(_Float16(__x));
#endif
    return encode_in_software<_Mode>(__x);
  }

  __CUFERRY_HOST_DEVICE float decode_bits(unsigned short __code) {
#ifdef __CUDA_ARCH__
    return float(bit_cast<_Float16>(__code));
#else
    const unsigned __size = __code & 0x7fffu;
    if (__size > __infinity) return bit_cast<float>(0x7fffffff);
    const float __value = __size == __infinity ? __builtin_inff() : Unsigned::decode_bits(__size);
    return __code >> 15 ? -__value : __value;
#endif
  }
};

struct BFloat16Format : Format16<8> {
  typedef double Product;

  template <Rounding _Mode>
  __CUFERRY_HOST_DEVICE unsigned short encode_bits(float __x) {
    if (_Mode != Rounding::__rn) return encode_in_software<_Mode>(__x);
    const unsigned __bits = bit_cast<unsigned>(__x);
    return static_cast<unsigned short>(__x != __x ? __nan : (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16);
  }

  __CUFERRY_HOST_DEVICE float decode_bits(unsigned short __code) { return bit_cast<float>(unsigned(__code) << 16); }
};

// A number as a float from which a narrower format can be rounded in any mode.
__CUFERRY_HOST_DEVICE float before_narrowing(float __x) { return __x; }
template <class _Number>
__CUFERRY_HOST_DEVICE float before_narrowing(_Number __x) {
  return sizeof(_Number) <= 2 ? float(__x) : to_odd_float(__x);
}

template <class _Format, Rounding _Mode = Rounding::__rn, class _Number>
__CUFERRY_HOST_DEVICE unsigned short narrowed_bits(_Number __x) {
  return _Format::template encode_bits<_Mode>(before_narrowing(__x));
}

// __a * __b + __c, rounded once.
template <class _Format>
__CUFERRY_HOST_DEVICE unsigned short fused_bits(_Format, unsigned short __a, unsigned short __b, unsigned short __c) {
  typedef typename _Format::Product _Exact;
  const _Exact __product = _Exact(_Format::decode_bits(__a)) * _Exact(_Format::decode_bits(__b));
  return narrowed_bits<_Format>(add_to_odd(__product, _Exact(_Format::decode_bits(__c))));
}
#ifdef __CUFERRY_NATIVE_HALF
typedef _Float16 TwoHalves __attribute__((ext_vector_type(2)));

__CUFERRY_HOST_DEVICE unsigned short fused_bits(HalfFormat, unsigned short __a, unsigned short __b,
                                                unsigned short __c) {
  return bit_cast<unsigned short>(
      __builtin_fmaf16(bit_cast<_Float16>(__a), bit_cast<_Float16>(__b), bit_cast<_Float16>(__c)));
}
#elif defined(__CUFERRY_HALF_IN_PTX)
#define __CUFERRY_INSTRUCTION(function, Format, Bits, constraint, text)                  \
  __CUFERRY_HOST_DEVICE Bits function(Format, Bits __a, Bits __b, Bits __c) {            \
    Bits __d;                                                                            \
    asm(text : "=" constraint(__d) : constraint(__a), constraint(__b), constraint(__c)); \
    return __d;                                                                          \
  }
#define __CUFERRY_INSTRUCTIONS(Format, type)                                                        \
  __CUFERRY_INSTRUCTION(fused_bits, Format, unsigned short, "h", "fma.rn." type " %0, %1, %2, %3;") \
  __CUFERRY_INSTRUCTION(fma_pairs, Format, unsigned, "r", "fma.rn." type "x2 %0, %1, %2, %3;")      \
  __CUFERRY_INSTRUCTION(add_pairs, Format, unsigned, "r", "add.rn." type "x2 %0, %1, %2;")          \
  __CUFERRY_INSTRUCTION(sub_pairs, Format, unsigned, "r", "sub.rn." type "x2 %0, %1, %2;")          \
  __CUFERRY_INSTRUCTION(mul_pairs, Format, unsigned, "r", "mul.rn." type "x2 %0, %1, %2;")
__CUFERRY_INSTRUCTIONS(HalfFormat, "f16")
__CUFERRY_INSTRUCTIONS(BFloat16Format, "bf16")
#undef __CUFERRY_INSTRUCTION
#undef __CUFERRY_INSTRUCTIONS
#endif

}  // namespace __cuferry
