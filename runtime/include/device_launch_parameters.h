/* The built-in variables that give a thread its place in the grid. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Real objects, as in nvcc, so that they can be copied, deduced, bound to references and hidden by a local name.
   Nothing defines them: lowering replaces each use with the thread's own values. */
extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;

#ifdef __CUDACC__
static const __device__ int warpSize = __CUFERRY_WARP_SIZE__;
#else
extern const int warpSize;
#endif

#ifdef __cplusplus
}
#endif

#endif
