/* bfloat16, the upper half of a float: __nv_bfloat16 and __nv_bfloat162. C sees only the raw structs. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#pragma GCC system_header

#include "cuda_fp16.h"
#include "vector_functions.h"

typedef struct __align__(2) {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {

#include "cuferry/half/formats.h"

#define __CUDA_BF16_TYPES_EXIST__

#define __CUFERRY_ONE __nv_bfloat16
#define __CUFERRY_PAIR __nv_bfloat162
#define __CUFERRY_ONE_RAW __nv_bfloat16_raw
#define __CUFERRY_PAIR_RAW __nv_bfloat162_raw
#define __CUFERRY_OTHER __half
#define __CUFERRY_FORMAT __cuferry::BFloat16Format
#define __CUFERRY_NAME(before, after) before##bfloat16##after
#define __CUFERRY_NAME2(before, between, after) before##bfloat16##between##bfloat16##after
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CUFERRY_CONVERSIONS 0
#else
#define __CUFERRY_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __CUFERRY_ONE_OPERATORS 0
#else
#define __CUFERRY_ONE_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __CUFERRY_PAIR_OPERATORS 0
#else
#define __CUFERRY_PAIR_OPERATORS 1
#endif
#include "cuferry/half/family.h"

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__host__ __device__ inline __half::__half(__nv_bfloat16 __value) : __half(__bfloat162float(__value)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__host__ __device__ inline __nv_bfloat16::__nv_bfloat16(__half __value) : __nv_bfloat16(__half2float(__value)) {}
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

}  // extern "C++"
#endif
#endif
