/* IEEE 754 half precision: __half and __half2. C sees only the raw structs. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#pragma GCC system_header

#include "vector_functions.h"

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {

#ifndef __CUDACC_RTC__
#include <cstring>
#include <utility>
#endif

#include "cuferry/half/formats.h"

#if defined(__CUDACC__) && __has_include(<nv/target>)
#include <nv/target>
#endif

#define __CUDA_FP16_TYPES_EXIST__

#define __CUFERRY_ONE __half
#define __CUFERRY_PAIR __half2
#define __CUFERRY_ONE_RAW __half_raw
#define __CUFERRY_PAIR_RAW __half2_raw
#define __CUFERRY_OTHER __nv_bfloat16
#define __CUFERRY_FORMAT __cuferry::HalfFormat
#define __CUFERRY_NAME(before, after) before##half##after
#define __CUFERRY_NAME2(before, between, after) before##half##between##half##after
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __CUFERRY_CONVERSIONS 0
#else
#define __CUFERRY_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __CUFERRY_ONE_OPERATORS 0
#else
#define __CUFERRY_ONE_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __CUFERRY_PAIR_OPERATORS 0
#else
#define __CUFERRY_PAIR_OPERATORS 1
#endif
#include "cuferry/half/family.h"

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#ifndef CUDA_NO_HALF
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

}  // extern "C++"
#endif
#endif
