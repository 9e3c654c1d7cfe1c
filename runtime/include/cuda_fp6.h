/* The 6-bit floating-point types, one to a byte. They are for storage: they convert, and have no arithmetic. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#pragma GCC system_header

#include "cuda_fp8.h"

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__
#include "cuferry/half/finite_formats.h"

namespace __cuferry {

typedef FiniteCodec<2, 3, 8> E2m3Codec;
typedef FiniteCodec<3, 2, 8> E3m2Codec;

__CUFERRY_HOST_DEVICE __nv_fp6_storage_t encode_fp6(float __x, __nv_fp6_interpretation_t __format,
                                                    cudaRoundMode __rounding) {
  return __format == __NV_E2M3 ? E2m3Codec::encode_bits(__x, __rounding) : E3m2Codec::encode_bits(__x, __rounding);
}
__CUFERRY_HOST_DEVICE float decode_fp6(__nv_fp6_storage_t __code, __nv_fp6_interpretation_t __format) {
  return __format == __NV_E2M3 ? E2m3Codec::decode_bits(__code) : E3m2Codec::decode_bits(__code);
}

}  // namespace __cuferry

__CUFERRY_FINITE_CONVERSIONS(fp6, 8)
__CUFERRY_STORAGE_TYPES(__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3, E2m3Codec)
__CUFERRY_STORAGE_TYPES(__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2, E3m2Codec)
#endif

#endif
