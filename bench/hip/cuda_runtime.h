// Turns the benchmarks into HIP programs, as a port by hand would: it renames, and gives each shuffle its width.
#pragma once

#include <hip/hip_runtime.h>

#define __shfl_down_sync(mask, value, distance) __shfl_down(value, distance, 32)
#define __shfl_up_sync(mask, value, distance) __shfl_up(value, distance, 32)
#define __shfl_xor_sync(mask, value, distance) __shfl_xor(value, distance, 32)

#define cudaError_t hipError_t
#define cudaEvent_t hipEvent_t
#define cudaEventCreate hipEventCreate
#define cudaEventDestroy hipEventDestroy
#define cudaEventElapsedTime hipEventElapsedTime
#define cudaEventRecord hipEventRecord
#define cudaEventSynchronize hipEventSynchronize
#define cudaFree hipFree
#define cudaGetErrorString hipGetErrorString
#define cudaGetLastError hipGetLastError
#define cudaMalloc hipMalloc
#define cudaMemcpy hipMemcpy
#define cudaMemcpyDeviceToHost hipMemcpyDeviceToHost
#define cudaMemcpyHostToDevice hipMemcpyHostToDevice
#define cudaMemset hipMemset
#define cudaMemsetAsync hipMemsetAsync
#define cudaSuccess hipSuccess
