/* Part of cuda.h: CUDA 13's signature. */
#pragma once

#if defined(__cplusplus) && !defined(__CUFERRY_BUILDING_RUNTIME)
extern "C++" {
inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned int flags, CUdevice device) {
  return cuCtxCreate_v4(context, parameters, flags, device);
}
}
#endif
