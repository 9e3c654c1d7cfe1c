// The 8-bit formats E4M3, E5M2 and E8M0, and the __nv_cvt_ functions over their bits. A part of cuda_fp8.h.
#pragma once

namespace __cuferry {

// E4M3 has no infinity: its one code above the largest number is the NaN.
__CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_fp8(float __x, __nv_saturation_t __saturation,
                                                    __nv_fp8_interpretation_t __format) {
  if (__x != __x) return 0x7f;
  const bool __e4m3 = __format == __NV_E4M3;
  const unsigned __code =
      __e4m3 ? Magnitude<4, 3>::encode_bits(__x, true, false) : Magnitude<5, 2>::encode_bits(__x, true, false);
  const unsigned __limit = (__e4m3 ? 0x7e : 0x7b) + (__saturation == __NV_NOSAT);
  return static_cast<__nv_fp8_storage_t>((bit_cast<unsigned>(__x) >> 24 & 0x80) | lesser(__code, __limit));
}

__CUFERRY_HOST_DEVICE float decode_fp8(__nv_fp8_storage_t __code, __nv_fp8_interpretation_t __format) {
  if (__format == __NV_E5M2) return HalfFormat::decode_bits(static_cast<unsigned short>(__code << 8));
  if ((__code & 0x7f) == 0x7f) return bit_cast<float>(0x7fffffff);
  const float __size = Magnitude<4, 3>::decode_bits(__code & 0x7f);
  return __code >> 7 ? -__size : __size;
}

// E8M0 is the power of two 2^(code - 127). It has no sign and no zero, and 255 is the NaN.
__CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_e8m0(float __x, __nv_saturation_t __saturation,
                                                     cudaRoundMode __rounding) {
  if (__x != __x) return 0xff;
  const unsigned __bits = bit_cast<unsigned>(__x) & 0x7fffffff, __of_code_zero = 0x400000;
  const bool __up = __rounding == cudaRoundPosInf && __bits > __of_code_zero && (__bits & 0x7fffff) != 0;
  return static_cast<__nv_fp8_storage_t>(lesser((__bits >> 23) + __up, __saturation == __NV_NOSAT ? 0xffu : 0xfeu));
}

__CUFERRY_HOST_DEVICE float decode_e8m0(__nv_fp8_storage_t __code) {
  return bit_cast<float>(__code == 0xff ? 0x7fffffff : __code == 0 ? 0x400000 : __code << 23);
}

__CUFERRY_HOST_DEVICE __nv_fp8x2_storage_t paired_bytes(__nv_fp8_storage_t __low, __nv_fp8_storage_t __high) {
  return static_cast<__nv_fp8x2_storage_t>(__high << 8 | __low);
}

}  // namespace __cuferry

// `as_float` turns a T into a float.
#define __CUFERRY_ENCODERS(name, pair_name, T, Pair, as_float, Option, encode)                                         \
  __CUFERRY_HOST_INTRINSIC __nv_fp8_storage_t name(T __x, __nv_saturation_t __saturation, Option __option) {           \
    return __cuferry::encode(__cuferry::as_float(__x), __saturation, __option);                                        \
  }                                                                                                                    \
  __CUFERRY_HOST_INTRINSIC __nv_fp8x2_storage_t pair_name(Pair __v, __nv_saturation_t __saturation, Option __option) { \
    return __cuferry::paired_bytes(name(T{__v.x}, __saturation, __option), name(T{__v.y}, __saturation, __option));    \
  }
#define __CUFERRY_TO_FP8(word, T, Pair, as_float)                                              \
  __CUFERRY_ENCODERS(__nv_cvt_##word##_to_fp8, __nv_cvt_##word##2_to_fp8x2, T, Pair, as_float, \
                     __nv_fp8_interpretation_t, encode_fp8)
#define __CUFERRY_TO_E8M0(word, pair_word, T, Pair, as_float)                                                       \
  __CUFERRY_ENCODERS(__nv_cvt_##word##_to_e8m0, __nv_cvt_##pair_word##_to_e8m0x2, T, Pair, as_float, cudaRoundMode, \
                     encode_e8m0)

__CUFERRY_TO_FP8(float, float, float2, before_narrowing)
__CUFERRY_TO_FP8(double, double, double2, before_narrowing)
__CUFERRY_TO_FP8(halfraw, __half_raw, __half2_raw, widened)
__CUFERRY_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, widened)
__CUFERRY_TO_E8M0(float, float2, float, float2, before_narrowing)
__CUFERRY_TO_E8M0(double, double2, double, double2, before_narrowing)
__CUFERRY_TO_E8M0(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw, widened)

#undef __CUFERRY_ENCODERS
#undef __CUFERRY_TO_FP8
#undef __CUFERRY_TO_E8M0

__CUFERRY_HOST_INTRINSIC __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __code,
                                                            __nv_fp8_interpretation_t __format) {
  return __float2half(__cuferry::decode_fp8(__code, __format));
}
__CUFERRY_HOST_INTRINSIC __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __codes,
                                                                __nv_fp8_interpretation_t __format) {
  return {__nv_cvt_fp8_to_halfraw(__codes & 0xff, __format).x, __nv_cvt_fp8_to_halfraw(__codes >> 8, __format).x};
}
__CUFERRY_HOST_INTRINSIC __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __code) {
  return __float2bfloat16(__cuferry::decode_e8m0(__code));
}
__CUFERRY_HOST_INTRINSIC __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __codes) {
  return {__nv_cvt_e8m0_to_bf16raw(__codes & 0xff).x, __nv_cvt_e8m0_to_bf16raw(__codes >> 8).x};
}

// CUDA does not document these two. Programs widen what the functions above return with them.
__CUFERRY_HOST_INTRINSIC float __internal_halfraw_to_float(__half_raw __a) { return __half2float(__a); }
__CUFERRY_HOST_INTRINSIC float2 __internal_halfraw2_to_float2(__half2_raw __a) { return __half22float2(__a); }
