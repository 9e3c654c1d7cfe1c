/* The 4-bit floating-point types, two to a byte. They are for storage: they convert, and have no arithmetic. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#pragma GCC system_header

#include "cuda_fp6.h"

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

namespace __cuferry {

typedef FiniteCodec<2, 1, 4> E2m1Codec;

__CUFERRY_HOST_DEVICE __nv_fp4_storage_t encode_fp4(float __x, __nv_fp4_interpretation_t, cudaRoundMode __rounding) {
  return E2m1Codec::encode_bits(__x, __rounding);
}
__CUFERRY_HOST_DEVICE float decode_fp4(__nv_fp4_storage_t __code, __nv_fp4_interpretation_t) {
  return E2m1Codec::decode_bits(__code);
}

}  // namespace __cuferry

__CUFERRY_FINITE_CONVERSIONS(fp4, 4)
__CUFERRY_STORAGE_TYPES(__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1, E2m1Codec)
#endif

#endif
