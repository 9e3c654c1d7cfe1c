// What the 4-bit and 6-bit formats share. They have no infinity and no NaN. A part of cuda_fp6.h.
#pragma once

namespace __cuferry {

template <int _ExponentBits, int _FractionBits, int _Stride>
struct FiniteCodec : Packing<_Stride> {
  typedef Magnitude<_ExponentBits, _FractionBits> Unsigned;
  static constexpr unsigned __sign = 1u << (_ExponentBits + _FractionBits), __largest = __sign - 1;

  // Saturates, and a NaN becomes the largest positive number. Any mode but the nearest truncates.
  __CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_bits(float __x, cudaRoundMode __rounding = cudaRoundNearest) {
    if (__x != __x) return __largest;
    const unsigned __size = lesser(Unsigned::encode_bits(__x, __rounding == cudaRoundNearest, false), __sign - 1);
    return static_cast<__nv_fp8_storage_t>((bit_cast<unsigned>(__x) >> 31) * __sign | __size);
  }

  __CUFERRY_HOST_DEVICE float decode_bits(__nv_fp8_storage_t __code) {
    const float __size = Unsigned::decode_bits(__code & __largest);
    return __code & __sign ? -__size : __size;
  }
};

}  // namespace __cuferry

// clang-format off
#define __CUFERRY_TO_FINITE(kind, stride, word, T, Pair, as_float)                                  \
  __CUFERRY_HOST_INTRINSIC __nv_##kind##_storage_t __nv_cvt_##word##_to_##kind(                     \
      T __x, __nv_##kind##_interpretation_t __format, cudaRoundMode __rounding) {                   \
    return __cuferry::encode_##kind(__cuferry::as_float(__x), __format, __rounding);                \
  }                                                                                                 \
  __CUFERRY_HOST_INTRINSIC __nv_##kind##x2_storage_t __nv_cvt_##word##2_to_##kind##x2(              \
      Pair __v, __nv_##kind##_interpretation_t __format, cudaRoundMode __rounding) {                \
    return __nv_cvt_##word##_to_##kind(T{__v.y}, __format, __rounding) << stride |                  \
           __nv_cvt_##word##_to_##kind(T{__v.x}, __format, __rounding);                             \
  }

// The __nv_cvt_ functions of fp4 or fp6, whose pairs are `stride` bits apart.
#define __CUFERRY_FINITE_CONVERSIONS(kind, stride)                                                  \
  __CUFERRY_TO_FINITE(kind, stride, float, float, float2, before_narrowing)                         \
  __CUFERRY_TO_FINITE(kind, stride, double, double, double2, before_narrowing)                      \
  __CUFERRY_TO_FINITE(kind, stride, halfraw, __half_raw, __half2_raw, widened)                      \
  __CUFERRY_TO_FINITE(kind, stride, bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, widened)    \
  __CUFERRY_HOST_INTRINSIC __half_raw __nv_cvt_##kind##_to_halfraw(                                 \
      __nv_##kind##_storage_t __code, __nv_##kind##_interpretation_t __format) {                    \
    return __float2half(__cuferry::decode_##kind(__code, __format));                                \
  }                                                                                                 \
  __CUFERRY_HOST_INTRINSIC __half2_raw __nv_cvt_##kind##x2_to_halfraw2(                             \
      __nv_##kind##x2_storage_t __codes, __nv_##kind##_interpretation_t __format) {                 \
    return {__nv_cvt_##kind##_to_halfraw(__codes & 0xff, __format).x,                               \
            __nv_cvt_##kind##_to_halfraw(__codes >> stride, __format).x};                           \
  }
// clang-format on
