// Reads and writes of surface objects. The x coordinate counts bytes.
#pragma once

#include "../../surface_types.h"
#include "../image_layout.h"
#include "bits.h"
#include "primitives.h"

namespace __cuferry {

// Null for an access outside the surface that is to be dropped.
template <class _Tp>
__CUFERRY_DEVICE _Tp* surface_element(cudaSurfaceObject_t __surface, int __x, int __y, int __z,
                                      cudaSurfaceBoundaryMode __mode) {
  const __cuferry_image& __image = *reinterpret_cast<const __cuferry_image*>(__surface);
  const int __inner_x = clamped(__x, 0, __image.__width * __image.__texel_size - int(sizeof(_Tp)));
  const int __inner_y = clamped(__y, 0, __image.__height - 1), __inner_z = clamped(__z, 0, __image.__depth - 1);
  if (__mode != cudaBoundaryModeClamp && (__inner_x != __x || __inner_y != __y || __inner_z != __z)) {
    if (__mode == cudaBoundaryModeTrap) __cuferry_trap();
    return nullptr;
  }
  return reinterpret_cast<_Tp*>(__image.__data + __inner_z * __image.__slice_pitch + __inner_y * __image.__row_pitch +
                                __inner_x);
}

}  // namespace __cuferry

#define __CUFERRY_BOUNDARY cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap
#define __CUFERRY_SURFACE(name, y, z, ...)                                                                          \
  template <class _Tp>                                                                                              \
  __CUFERRY_DEVICE _Tp name##read(cudaSurfaceObject_t __surface, __VA_ARGS__, __CUFERRY_BOUNDARY) {                 \
    const _Tp* __element = __cuferry::surface_element<_Tp>(__surface, __x, y, z, __mode);                           \
    return __element ? *__element : _Tp();                                                                          \
  }                                                                                                                 \
  template <class _Tp>                                                                                              \
  __CUFERRY_DEVICE void name##read(_Tp* __result, cudaSurfaceObject_t __surface, __VA_ARGS__, __CUFERRY_BOUNDARY) { \
    const _Tp* __element = __cuferry::surface_element<_Tp>(__surface, __x, y, z, __mode);                           \
    *__result = __element ? *__element : _Tp();                                                                     \
  }                                                                                                                 \
  template <class _Tp>                                                                                              \
  __CUFERRY_DEVICE void name##write(_Tp __value, cudaSurfaceObject_t __surface, __VA_ARGS__, __CUFERRY_BOUNDARY) {  \
    if (_Tp* __element = __cuferry::surface_element<_Tp>(__surface, __x, y, z, __mode)) *__element = __value;       \
  }
__CUFERRY_SURFACE(surf1D, 0, 0, int __x)
__CUFERRY_SURFACE(surf2D, __y, 0, int __x, int __y)
__CUFERRY_SURFACE(surf3D, __y, __z, int __x, int __y, int __z)
__CUFERRY_SURFACE(surf1DLayered, 0, __layer, int __x, int __layer)
__CUFERRY_SURFACE(surf2DLayered, __y, __layer, int __x, int __y, int __layer)
__CUFERRY_SURFACE(surfCubemap, __y, __face, int __x, int __y, int __face)
__CUFERRY_SURFACE(surfCubemapLayered, __y, __layer_face, int __x, int __y, int __layer_face)
#undef __CUFERRY_BOUNDARY
#undef __CUFERRY_SURFACE
