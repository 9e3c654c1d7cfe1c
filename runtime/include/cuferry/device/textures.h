// The functions that read texture objects. Each returns its result, or stores it through a first argument.
#pragma once

#include "../../vector_types.h"
#include "sampler.h"

namespace __cuferry {

// The element of a scalar or vector type, and its number of channels.
template <class _Tp, class = void>
struct ChannelsOf : Identity<_Tp> {
  static constexpr int __count = 1;
};
template <class _Tp>
struct ChannelsOf<_Tp, decltype(void(sizeof(_Tp::x)))> : Identity<decltype(_Tp::x)> {
  static constexpr int __count = sizeof(_Tp) / sizeof(_Tp::x);
};

template <class _Tp>
__CUFERRY_DEVICE _Tp texel_as(const Texel<ChannelsOf<_Tp>::__count>& __texel) {
  static_assert(sizeof(typename ChannelsOf<_Tp>::type) <= 4, "a texture's channels have at most 32 bits");
  BitsOf<typename ChannelsOf<_Tp>::type> __channels[ChannelsOf<_Tp>::__count];
#pragma unroll
  for (int __c = 0; __c < ChannelsOf<_Tp>::__count; __c++) __channels[__c] = __texel.__words[__c];
  return bit_cast<_Tp>(__channels);
}

template <class _Tp>
__CUFERRY_DEVICE _Tp fetch_element(const __cuferry_texture& __texture, int __index) {
  const __cuferry_image& __image = __texture.__levels[0];
  if (unsigned(__index) >= unsigned(__image.__width)) return _Tp();
  const unsigned char* __texel = __image.__data + (unsigned long long)__index * __image.__texel_size;
  return texel_as<_Tp>(read_texel<ChannelsOf<_Tp>::__count>(__texture, __texel));
}

// One channel of the four texels that linear filtering would blend, counter-clockwise from the upper left.
template <class _Tp>
__device__ _Tp gather_channel(const __cuferry_texture& __texture, float __x, float __y, int __channel) {
  const __cuferry_image& __image = __texture.__levels[0];
  const Span __columns = span_around(__texture, 0, __x, __image.__width, true);
  const Span __rows = span_around(__texture, 1, __y, __image.__height, true);
  const auto __pick = [&](int __i, int __j) {
    return texel_at<4>(__texture, __image, __columns.__ends[__i], __rows.__ends[__j], 0).__words[__channel & 3];
  };
  return texel_as<_Tp>({{__pick(0, 1), __pick(1, 1), __pick(1, 0), __pick(0, 0)}});
}

__CUFERRY_DEVICE float4 as_step(float __step) { return {__step, 0, 0, 0}; }
__CUFERRY_DEVICE float4 as_step(float2 __step) { return {__step.x, __step.y, 0, 0}; }
__CUFERRY_DEVICE float4 as_step(float4 __step) { return __step; }

}  // namespace __cuferry

#define __CUFERRY_LIST(...) __VA_ARGS__
#define __CUFERRY_READER(name, parameters, value)                                                      \
  template <class _Tp>                                                                                 \
  __CUFERRY_DEVICE _Tp name(cudaTextureObject_t __object, __CUFERRY_LIST parameters) {                 \
    const __cuferry_texture& __texture = *reinterpret_cast<const __cuferry_texture*>(__object);        \
    return __CUFERRY_LIST value;                                                                       \
  }                                                                                                    \
  template <class _Tp>                                                                                 \
  __CUFERRY_DEVICE void name(_Tp* __result, cudaTextureObject_t __object, __CUFERRY_LIST parameters) { \
    const __cuferry_texture& __texture = *reinterpret_cast<const __cuferry_texture*>(__object);        \
    *__result = __CUFERRY_LIST value;                                                                  \
  }
// The forms that also tell whether a sparse array has memory at the place. Every array here has.
#define __CUFERRY_SPARSE_READER(name, parameters, value)                   \
  __CUFERRY_READER(name, parameters, value)                                \
  __CUFERRY_READER(name, (__CUFERRY_LIST parameters, bool* __is_resident), \
                   ((*__is_resident = true, __CUFERRY_LIST value)))
#define __CUFERRY_SAMPLE(how, dimensions, level, place)                                               \
  (__cuferry::texel_as<_Tp>(__cuferry::sample_##how<dimensions, __cuferry::ChannelsOf<_Tp>::__count>( \
      __texture, level, __CUFERRY_LIST place)))
// The plain form, and those that choose a mipmap level by its number or from two gradients of type Step.
#define __CUFERRY_READERS(kind, name, dimensions, parameters, place, Step, as_step)                                    \
  __CUFERRY_##kind(name, parameters, __CUFERRY_SAMPLE(level, dimensions, 0, place)) __CUFERRY_##kind(                  \
      name##Lod, (__CUFERRY_LIST parameters, float __detail), __CUFERRY_SAMPLE(mipmap, dimensions, {__detail}, place)) \
      __CUFERRY_##kind(                                                                                                \
          name##Grad, (__CUFERRY_LIST parameters, Step __along_x, Step __along_y),                                     \
          __CUFERRY_SAMPLE(mipmap, dimensions,                                                                         \
                           __cuferry::footprint_of<dimensions>(__texture, as_step(__along_x), as_step(__along_y)),     \
                           place))
#define __CUFERRY_STEP_ON_CUBE(step) __cuferry::step_on_cube(__texture, __x, __y, __z, step)

// clang-format off
__CUFERRY_READER(tex1Dfetch, (int __index), (__cuferry::fetch_element<_Tp>(__texture, __index)))
__CUFERRY_READER(tex2Dgather, (float __x, float __y, int __channel = 0),
                 (__cuferry::gather_channel<_Tp>(__texture, __x, __y, __channel)))
__CUFERRY_READER(tex2Dgather, (float __x, float __y, bool* __is_resident, int __channel = 0),
                 ((*__is_resident = true, __cuferry::gather_channel<_Tp>(__texture, __x, __y, __channel))))
__CUFERRY_READERS(READER, tex1D, 1, (float __x), ({{__x, 0, 0}, 0}), float, __cuferry::as_step)
__CUFERRY_READERS(SPARSE_READER, tex2D, 2, (float __x, float __y), ({{__x, __y, 0}, 0}), float2,
                  __cuferry::as_step)
__CUFERRY_READERS(SPARSE_READER, tex3D, 3, (float __x, float __y, float __z), ({{__x, __y, __z}, 0}), float4,
                  __cuferry::as_step)
__CUFERRY_READERS(READER, tex1DLayered, 1, (float __x, int __layer), ({{__x, 0, 0}, __layer}), float,
                  __cuferry::as_step)
__CUFERRY_READERS(SPARSE_READER, tex2DLayered, 2, (float __x, float __y, int __layer), ({{__x, __y, 0}, __layer}),
                  float2, __cuferry::as_step)
__CUFERRY_READERS(READER, texCubemap, 2, (float __x, float __y, float __z),
                  (__cuferry::place_on_cube(__texture, __x, __y, __z, 0)), float4, __CUFERRY_STEP_ON_CUBE)
__CUFERRY_READERS(READER, texCubemapLayered, 2, (float __x, float __y, float __z, int __layer),
                  (__cuferry::place_on_cube(__texture, __x, __y, __z, __layer)), float4, __CUFERRY_STEP_ON_CUBE)
// clang-format on

#undef __CUFERRY_LIST
#undef __CUFERRY_READER
#undef __CUFERRY_SPARSE_READER
#undef __CUFERRY_SAMPLE
#undef __CUFERRY_READERS
#undef __CUFERRY_STEP_ON_CUBE
