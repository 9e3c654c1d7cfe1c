// Texture and surface references, which CUDA 12 removed. Programs for CUDA 12 may use the names `texture` and `surface`
// for their own ends, so the dialect finds these templates only where nothing else has the name. In device code a
// reference is the handle of an object, which the runtime sets before a launch.
#pragma once

#include "../../channel_descriptor.h"
#include "surfaces.h"
#include "textures.h"

namespace __cuferry_references {

template <class _Tp, int _Shape = cudaTextureType1D, cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
#ifndef __CUDACC_RTC__
  __host__ texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                   cudaTextureAddressMode __address = cudaAddressModeClamp,
                   cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>())
      : textureReference{__normalized, __filter, {__address, __address, __address}, __format} {}
#endif
};

template <class _Tp, int _Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
#ifndef __CUDACC_RTC__
  __host__ surface(cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>()) : surfaceReference{__format} {}
#endif
};

template <class _Reference>
__CUFERRY_DEVICE unsigned long long __object_of(const _Reference& __reference) {
  return *reinterpret_cast<const unsigned long long*>(&__reference);
}

// Only their results are used.
float __floats(char (*)[1]);
float2 __floats(char (*)[2]);
float4 __floats(char (*)[4]);
char4 __four(char);
char4 __four(signed char);
uchar4 __four(unsigned char);
short4 __four(short);
ushort4 __four(unsigned short);
int4 __four(int);
uint4 __four(unsigned);
float4 __four(float);

template <class _Tp, cudaTextureReadMode>
struct _Read : __cuferry::Identity<_Tp> {};
template <class _Tp>
struct _Read<_Tp, cudaReadModeNormalizedFloat>
    : __cuferry::Identity<decltype(__floats(static_cast<char (*)[__cuferry::ChannelsOf<_Tp>::__count]>(nullptr)))> {};

template <class _Tp, cudaTextureReadMode _Mode>
struct _Gathered
    : __cuferry::Identity<decltype(__four(typename __cuferry::ChannelsOf<typename _Read<_Tp, _Mode>::type>::type()))> {
};

}  // namespace __cuferry_references

#define __CUFERRY_READER(name, shape, Result)                                                                  \
  template <class _Tp, cudaTextureReadMode _Mode, class... _Place>                                             \
  __CUFERRY_DEVICE typename __cuferry_references::Result<_Tp, _Mode>::type name(                               \
      const __cuferry_references::texture<_Tp, cudaTextureType##shape, _Mode>& __texture, _Place... __place) { \
    return name<typename __cuferry_references::Result<_Tp, _Mode>::type>(__object_of(__texture), __place...);  \
  }
#define __CUFERRY_SHAPE(shape)                                                                                         \
  __CUFERRY_READER(tex##shape, shape, _Read)                                                                           \
  __CUFERRY_READER(tex##shape##Lod, shape, _Read)                                                                      \
  __CUFERRY_READER(tex##shape##Grad, shape, _Read)                                                                     \
  template <class _Tp, class... _Place>                                                                                \
  __CUFERRY_DEVICE _Tp surf##shape##read(const __cuferry_references::surface<void, cudaSurfaceType##shape>& __surface, \
                                         _Place... __place) {                                                          \
    return surf##shape##read<_Tp>(__object_of(__surface), __place...);                                                 \
  }                                                                                                                    \
  template <class _Tp, class... _Place>                                                                                \
  __CUFERRY_DEVICE void surf##shape##read(                                                                             \
      _Tp* __result, const __cuferry_references::surface<void, cudaSurfaceType##shape>& __surface,                     \
      _Place... __place) {                                                                                             \
    *__result = surf##shape##read<_Tp>(__object_of(__surface), __place...);                                            \
  }                                                                                                                    \
  template <class _Tp, class... _Place>                                                                                \
  __CUFERRY_DEVICE void surf##shape##write(                                                                            \
      _Tp __value, const __cuferry_references::surface<void, cudaSurfaceType##shape>& __surface, _Place... __place) {  \
    surf##shape##write<_Tp>(__value, __object_of(__surface), __place...);                                              \
  }
// clang-format off
__CUFERRY_READER(tex1Dfetch, 1D, _Read)
__CUFERRY_READER(tex2Dgather, 2D, _Gathered)
__CUFERRY_SHAPE(1D)
__CUFERRY_SHAPE(2D)
__CUFERRY_SHAPE(3D)
__CUFERRY_SHAPE(1DLayered)
__CUFERRY_SHAPE(2DLayered)
__CUFERRY_SHAPE(Cubemap)
__CUFERRY_SHAPE(CubemapLayered)
// clang-format on
#undef __CUFERRY_READER
#undef __CUFERRY_SHAPE

#ifndef __CUDACC_RTC__
#include "../api/reference_overloads.h"
#endif
