/* The runtime API with its C++ conveniences. nvcc includes it in every CUDA source file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __CUDACC__
#include "cuferry/api/compiler_calls.h"
#endif

#if defined(__cplusplus) && !defined(__CUDACC_RTC__)
#if __cplusplus >= 201103L
extern "C++" {
#include <utility>
}
#endif
extern "C++" {
#include "cuferry/api/runtime_overloads.h"

#include "cuferry/api/runtime_kernel_overloads.h"
}
#endif

#endif
