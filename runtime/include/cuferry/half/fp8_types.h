// The classes that hold one, two or four 8-bit numbers. Their constructors saturate. A part of cuda_fp8.h.
#pragma once

namespace __cuferry {

template <__nv_fp8_interpretation_t _Format>
struct Fp8Codec {
  __CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_bits(float __x) { return encode_fp8(__x, __NV_SATFINITE, _Format); }
  __CUFERRY_HOST_DEVICE float decode_bits(__nv_fp8_storage_t __code) { return decode_fp8(__code, _Format); }
};
struct E8m0Codec {
  __CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_bits(float __x) {
    return encode_e8m0(__x, __NV_SATFINITE, cudaRoundPosInf);
  }
  __CUFERRY_HOST_DEVICE float decode_bits(__nv_fp8_storage_t __code) { return decode_e8m0(__code); }
};

__CUFERRY_HOST_DEVICE float before_narrowing(__half __a) { return widened(__a); }
__CUFERRY_HOST_DEVICE float before_narrowing(__nv_bfloat16 __a) { return widened(__a); }

template <class _Codec, class _Number>
__CUFERRY_HOST_DEVICE __nv_fp8x2_storage_t encode_two(_Number __low, _Number __high) {
  return paired_bytes(_Codec::encode_bits(before_narrowing(__low)), _Codec::encode_bits(before_narrowing(__high)));
}
template <class _Codec, class _Number>
__CUFERRY_HOST_DEVICE __nv_fp8x4_storage_t encode_four(_Number __x, _Number __y, _Number __z, _Number __w) {
  return __nv_fp8x4_storage_t(encode_two<_Codec>(__z, __w)) << 16 | encode_two<_Codec>(__x, __y);
}

}  // namespace __cuferry

#define __CUFERRY_MEMBER __host__ __device__ __CUFERRY_INLINE explicit
#define __CUFERRY_ONE_FROM(Class, T) \
  __CUFERRY_MEMBER Class(T __value) : __x(__Codec::encode_bits(__cuferry::before_narrowing(__value))) {}
#define __CUFERRY_TWO_FROM(Class, T) \
  __CUFERRY_MEMBER Class(T __v) : __x(__cuferry::encode_two<__Codec>(__v.x, __v.y)) {}
#define __CUFERRY_FOUR_FROM(Class, T) \
  __CUFERRY_MEMBER Class(T __v) : __x(__cuferry::encode_four<__Codec>(__v.x, __v.y, __v.z, __v.w)) {}
#define __CUFERRY_FOUR_FROM_PAIRS(Class, T) \
  __CUFERRY_MEMBER Class(T __low, T __high) \
      : __x(__cuferry::encode_four<__Codec>(__low.x, __low.y, __high.x, __high.y)) {}
#define __CUFERRY_BYTE(index) __Codec::decode_bits(__x >> 8 * index & 0xff)
#define __CUFERRY_TO(T, ...) \
  __CUFERRY_MEMBER operator T() const { return __VA_ARGS__; }
#define __CUFERRY_TO_INTEGER(T) __CUFERRY_TO(T, __cuferry::to_integer<T>(__CUFERRY_BYTE(0)))
#define __CUFERRY_INTEGERS(Class, T) \
  __CUFERRY_ONE_FROM(Class, T)       \
  __CUFERRY_ONE_FROM(Class, unsigned T) __CUFERRY_TO_INTEGER(T) __CUFERRY_TO_INTEGER(unsigned T)

// clang-format off
#define __CUFERRY_FP8_TYPES(One, Two, Four, Codec)                                         \
  struct __align__(1) One {                                                                \
    typedef __cuferry::Codec __Codec;                                                      \
    __nv_fp8_storage_t __x;                                                                \
    One() = default;                                                                       \
    __CUFERRY_ONE_FROM(One, float) __CUFERRY_ONE_FROM(One, double)                         \
    __CUFERRY_ONE_FROM(One, __half) __CUFERRY_ONE_FROM(One, __nv_bfloat16)                 \
    __CUFERRY_INTEGERS(One, short) __CUFERRY_INTEGERS(One, int)                            \
    __CUFERRY_INTEGERS(One, long) __CUFERRY_INTEGERS(One, long long)                       \
    __CUFERRY_TO_INTEGER(char) __CUFERRY_TO_INTEGER(signed char)                           \
    __CUFERRY_TO_INTEGER(unsigned char)                                                    \
    __CUFERRY_TO(float, __CUFERRY_BYTE(0))                                                 \
    __CUFERRY_TO(double, __CUFERRY_BYTE(0))                                                \
    __CUFERRY_TO(bool, __CUFERRY_BYTE(0) != 0)                                             \
    __CUFERRY_TO(__half, __float2half(__CUFERRY_BYTE(0)))                                  \
    __CUFERRY_TO(__nv_bfloat16, __float2bfloat16(__CUFERRY_BYTE(0)))                       \
  };                                                                                       \
  struct __align__(2) Two {                                                                \
    typedef __cuferry::Codec __Codec;                                                      \
    __nv_fp8x2_storage_t __x;                                                              \
    Two() = default;                                                                       \
    __CUFERRY_TWO_FROM(Two, float2) __CUFERRY_TWO_FROM(Two, double2)                       \
    __CUFERRY_TWO_FROM(Two, __half2) __CUFERRY_TWO_FROM(Two, __nv_bfloat162)               \
    __CUFERRY_TO(float2, {__CUFERRY_BYTE(0), __CUFERRY_BYTE(1)})                           \
    __CUFERRY_TO(__half2, __floats2half2_rn(__CUFERRY_BYTE(0), __CUFERRY_BYTE(1)))         \
    __CUFERRY_TO(__nv_bfloat162, __floats2bfloat162_rn(__CUFERRY_BYTE(0), __CUFERRY_BYTE(1))) \
  };                                                                                       \
  struct __align__(4) Four {                                                               \
    typedef __cuferry::Codec __Codec;                                                      \
    __nv_fp8x4_storage_t __x;                                                              \
    Four() = default;                                                                      \
    __CUFERRY_FOUR_FROM(Four, float4) __CUFERRY_FOUR_FROM(Four, double4)                   \
    __CUFERRY_FOUR_FROM(Four, double4_16a) __CUFERRY_FOUR_FROM(Four, double4_32a)          \
    __CUFERRY_FOUR_FROM_PAIRS(Four, __half2) __CUFERRY_FOUR_FROM_PAIRS(Four, __nv_bfloat162) \
    __CUFERRY_TO(float4, {__CUFERRY_BYTE(0), __CUFERRY_BYTE(1), __CUFERRY_BYTE(2), __CUFERRY_BYTE(3)}) \
  };
// clang-format on

__CUFERRY_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, Fp8Codec<__NV_E4M3>)
__CUFERRY_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, Fp8Codec<__NV_E5M2>)
__CUFERRY_FP8_TYPES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, E8m0Codec)

#undef __CUFERRY_MEMBER
#undef __CUFERRY_ONE_FROM
#undef __CUFERRY_TWO_FROM
#undef __CUFERRY_FOUR_FROM
#undef __CUFERRY_FOUR_FROM_PAIRS
#undef __CUFERRY_BYTE
#undef __CUFERRY_TO
#undef __CUFERRY_TO_INTEGER
#undef __CUFERRY_INTEGERS
#undef __CUFERRY_FP8_TYPES
