// The classes that hold one, two or four numbers of 8 bits or fewer. Their constructors saturate. A part of cuda_fp8.h,
// whose macros cuda_fp6.h and cuda_fp4.h use too.
#pragma once

namespace __cuferry {

// Numbers that lie _Stride bits apart.
template <int _Stride>
struct Packing {
  static constexpr int __stride = _Stride;
  typedef typename UnsignedOfSize<_Stride / 4>::type Pair;
  typedef typename UnsignedOfSize<_Stride / 2>::type Quad;
};

template <__nv_fp8_interpretation_t _Format>
struct Fp8Codec : Packing<8> {
  __CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_bits(float __x) { return encode_fp8(__x, __NV_SATFINITE, _Format); }
  __CUFERRY_HOST_DEVICE float decode_bits(__nv_fp8_storage_t __code) { return decode_fp8(__code, _Format); }
};
struct E8m0Codec : Packing<8> {
  __CUFERRY_HOST_DEVICE __nv_fp8_storage_t encode_bits(float __x) {
    return encode_e8m0(__x, __NV_SATFINITE, cudaRoundPosInf);
  }
  __CUFERRY_HOST_DEVICE float decode_bits(__nv_fp8_storage_t __code) { return decode_e8m0(__code); }
};

__CUFERRY_HOST_DEVICE float before_narrowing(__half __a) { return widened(__a); }
__CUFERRY_HOST_DEVICE float before_narrowing(__nv_bfloat16 __a) { return widened(__a); }

template <class _Codec, class _Number>
__CUFERRY_HOST_DEVICE typename _Codec::Pair encode_two(_Number __low, _Number __high) {
  return _Codec::encode_bits(before_narrowing(__high)) << _Codec::__stride |
         _Codec::encode_bits(before_narrowing(__low));
}
template <class _Codec, class _Number>
__CUFERRY_HOST_DEVICE typename _Codec::Quad encode_four(_Number __x, _Number __y, _Number __z, _Number __w) {
  return unsigned(encode_two<_Codec>(__z, __w)) << 2 * _Codec::__stride | encode_two<_Codec>(__x, __y);
}

}  // namespace __cuferry

#define __CUFERRY_EXPLICIT __host__ __device__ __CUFERRY_INLINE explicit
#define __CUFERRY_ONE_FROM(Class, T) \
  __CUFERRY_EXPLICIT Class(T __value) : __x(__Codec::encode_bits(__cuferry::before_narrowing(__value))) {}
#define __CUFERRY_TWO_FROM(Class, T) \
  __CUFERRY_EXPLICIT Class(T __v) : __x(__cuferry::encode_two<__Codec>(__v.x, __v.y)) {}
#define __CUFERRY_FOUR_FROM(Class, T) \
  __CUFERRY_EXPLICIT Class(T __v) : __x(__cuferry::encode_four<__Codec>(__v.x, __v.y, __v.z, __v.w)) {}
#define __CUFERRY_FOUR_FROM_PAIRS(Class, T)   \
  __CUFERRY_EXPLICIT Class(T __low, T __high) \
      : __x(__cuferry::encode_four<__Codec>(__low.x, __low.y, __high.x, __high.y)) {}
#define __CUFERRY_PART(index) __Codec::decode_bits(__x >> __Codec::__stride * index & 0xff)
#define __CUFERRY_AS(T, ...) \
  __CUFERRY_EXPLICIT operator T() const { return __VA_ARGS__; }
#define __CUFERRY_AS_INTEGER(T) __CUFERRY_AS(T, __cuferry::to_integer<T>(__CUFERRY_PART(0)))
#define __CUFERRY_INTEGERS(Class, T) \
  __CUFERRY_ONE_FROM(Class, T)       \
  __CUFERRY_ONE_FROM(Class, unsigned T) __CUFERRY_AS_INTEGER(T) __CUFERRY_AS_INTEGER(unsigned T)

// clang-format off
#define __CUFERRY_STORAGE_TYPES(One, Two, Four, Codec)                                     \
  struct One {                                                                             \
    typedef __cuferry::Codec __Codec;                                                      \
    __nv_fp8_storage_t __x;                                                                \
    One() = default;                                                                       \
    __CUFERRY_ONE_FROM(One, float) __CUFERRY_ONE_FROM(One, double)                         \
    __CUFERRY_ONE_FROM(One, __half) __CUFERRY_ONE_FROM(One, __nv_bfloat16)                 \
    __CUFERRY_INTEGERS(One, short) __CUFERRY_INTEGERS(One, int)                            \
    __CUFERRY_INTEGERS(One, long) __CUFERRY_INTEGERS(One, long long)                       \
    __CUFERRY_AS_INTEGER(char) __CUFERRY_AS_INTEGER(signed char)                           \
    __CUFERRY_AS_INTEGER(unsigned char)                                                    \
    __CUFERRY_AS(float, __CUFERRY_PART(0))                                                 \
    __CUFERRY_AS(double, __CUFERRY_PART(0))                                                \
    __CUFERRY_AS(bool, __CUFERRY_PART(0) != 0)                                             \
    __CUFERRY_AS(__half, __float2half(__CUFERRY_PART(0)))                                  \
    __CUFERRY_AS(__nv_bfloat16, __float2bfloat16(__CUFERRY_PART(0)))                       \
  };                                                                                       \
  struct Two {                                                                             \
    typedef __cuferry::Codec __Codec;                                                      \
    __Codec::Pair __x;                                                                     \
    Two() = default;                                                                       \
    __CUFERRY_TWO_FROM(Two, float2) __CUFERRY_TWO_FROM(Two, double2)                       \
    __CUFERRY_TWO_FROM(Two, __half2) __CUFERRY_TWO_FROM(Two, __nv_bfloat162)               \
    __CUFERRY_AS(float2, {__CUFERRY_PART(0), __CUFERRY_PART(1)})                           \
    __CUFERRY_AS(__half2, __floats2half2_rn(__CUFERRY_PART(0), __CUFERRY_PART(1)))         \
    __CUFERRY_AS(__nv_bfloat162, __floats2bfloat162_rn(__CUFERRY_PART(0), __CUFERRY_PART(1))) \
  };                                                                                       \
  struct Four {                                                                            \
    typedef __cuferry::Codec __Codec;                                                      \
    __Codec::Quad __x;                                                                     \
    Four() = default;                                                                      \
    __CUFERRY_FOUR_FROM(Four, float4) __CUFERRY_FOUR_FROM(Four, double4)                   \
    __CUFERRY_FOUR_FROM(Four, double4_16a) __CUFERRY_FOUR_FROM(Four, double4_32a)          \
    __CUFERRY_FOUR_FROM_PAIRS(Four, __half2) __CUFERRY_FOUR_FROM_PAIRS(Four, __nv_bfloat162) \
    __CUFERRY_AS(float4, {__CUFERRY_PART(0), __CUFERRY_PART(1), __CUFERRY_PART(2), __CUFERRY_PART(3)}) \
  };
// clang-format on

__CUFERRY_STORAGE_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, Fp8Codec<__NV_E4M3>)
__CUFERRY_STORAGE_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, Fp8Codec<__NV_E5M2>)
__CUFERRY_STORAGE_TYPES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, E8m0Codec)
