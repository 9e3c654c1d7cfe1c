/* CUDA's vector types (float4 and its kin) and dim3, for C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "cuferry/vector_list.h"
#include "host_defines.h"

#define __CUFERRY_VECTOR4(name, T, alignment) \
  typedef struct __align__(alignment) name {  \
    T x, y, z, w;                             \
  } name;
#define __CUFERRY_VECTORS(name, T, alignment2, alignment4) \
  typedef struct name##1 { T x; }                          \
  name##1;                                                 \
  typedef struct __align__(alignment2) name##2 { T x, y; } \
  name##2;                                                 \
  typedef struct name##3 { T x, y, z; }                    \
  name##3;                                                 \
  __CUFERRY_VECTOR4(name##4, T, alignment4)
#define __CUFERRY_WIDE_VECTORS(name, T) __CUFERRY_VECTOR4(name##4_16a, T, 16) __CUFERRY_VECTOR4(name##4_32a, T, 32)

__CUFERRY_VECTOR_FAMILIES(__CUFERRY_VECTORS)
__CUFERRY_WIDE_VECTOR_FAMILIES(__CUFERRY_WIDE_VECTORS)

#undef __CUFERRY_VECTOR4
#undef __CUFERRY_VECTORS
#undef __CUFERRY_WIDE_VECTORS

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __CUFERRY_DIM3_MEMBER __host__ __device__ __CUFERRY_INLINE constexpr
#else
#define __CUFERRY_DIM3_MEMBER __host__ __device__ __CUFERRY_INLINE
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __CUFERRY_DIM3_MEMBER dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __CUFERRY_DIM3_MEMBER dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __CUFERRY_DIM3_MEMBER operator uint3() const { return uint3{x, y, z}; }
#else
  __CUFERRY_DIM3_MEMBER operator uint3() const {
    uint3 __v = {x, y, z};
    return __v;
  }
#endif
#endif
} dim3;

#undef __CUFERRY_DIM3_MEMBER

#endif
