/* NVTX's names for the objects of the runtime API. They are accepted, and the timeline does not show them. */
#ifndef __CUFERRY_NVTOOLSEXTCUDART_H
#define __CUFERRY_NVTOOLSEXTCUDART_H

#include <cuda.h>
#include <driver_types.h>

#include "nvToolsExt.h"

#ifdef __cplusplus
extern "C" {
#endif

__CUFERRY_NVTX_FUNCTION void nvtxNameCudaDeviceA(int __device, const char* __name) { (void)__device, (void)__name; }
__CUFERRY_NVTX_FUNCTION void nvtxNameCudaDeviceW(int __device, const wchar_t* __name) { (void)__device, (void)__name; }
__CUFERRY_NVTX_FUNCTION void nvtxNameCudaStreamA(cudaStream_t __stream, const char* __name) {
  (void)__stream, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCudaStreamW(cudaStream_t __stream, const wchar_t* __name) {
  (void)__stream, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCudaEventA(cudaEvent_t __event, const char* __name) {
  (void)__event, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCudaEventW(cudaEvent_t __event, const wchar_t* __name) {
  (void)__event, (void)__name;
}

#ifdef __cplusplus
}
#endif

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
