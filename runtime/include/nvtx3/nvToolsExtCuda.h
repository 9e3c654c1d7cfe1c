/* NVTX's names for the objects of the driver API. They are accepted, and the timeline does not show them. */
#ifndef __CUFERRY_NVTOOLSEXTCUDA_H
#define __CUFERRY_NVTOOLSEXTCUDA_H

#include <cuda.h>

#include "nvToolsExt.h"

#ifdef __cplusplus
extern "C" {
#endif

__CUFERRY_NVTX_FUNCTION void nvtxNameCuDeviceA(CUdevice __device, const char* __name) { (void)__device, (void)__name; }
__CUFERRY_NVTX_FUNCTION void nvtxNameCuDeviceW(CUdevice __device, const wchar_t* __name) {
  (void)__device, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCuContextA(CUcontext __context, const char* __name) {
  (void)__context, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCuContextW(CUcontext __context, const wchar_t* __name) {
  (void)__context, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCuStreamA(CUstream __stream, const char* __name) { (void)__stream, (void)__name; }
__CUFERRY_NVTX_FUNCTION void nvtxNameCuStreamW(CUstream __stream, const wchar_t* __name) {
  (void)__stream, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCuEventA(CUevent __event, const char* __name) { (void)__event, (void)__name; }
__CUFERRY_NVTX_FUNCTION void nvtxNameCuEventW(CUevent __event, const wchar_t* __name) { (void)__event, (void)__name; }

#ifdef __cplusplus
}
#endif

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif
