// The part of nvcc's environment that is the same on every target. It precedes all other headers.
#pragma once
#pragma clang system_header

// CCCL decides once which compiler it has. Taking clang for nvcc, it would call builtins that have no device code.
// For clang it reads the version from <cuda.h>, which nvcc's users need not include.
#if defined(__NVCC__) && __has_include(<cuda/std/__cccl/compiler.h>)
#pragma push_macro("__NVCC__")
#undef __NVCC__
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#include <cuda/std/__cccl/compiler.h>
#undef CUDA_VERSION
#pragma pop_macro("__NVCC__")
#if defined(_CCCL_CUDACC_MAKE_VERSION)
#undef _CCCL_CUDACC
#define _CCCL_CUDACC() (__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__)
#elif defined(_CCCL_CUDACC_VER_MAJOR)
#undef _CCCL_CUDACC_VER_MAJOR
#undef _CCCL_CUDACC_VER_MINOR
#define _CCCL_CUDACC_VER_MAJOR __CUDACC_VER_MAJOR__
#define _CCCL_CUDACC_VER_MINOR __CUDACC_VER_MINOR__
#endif
#endif

#include "gcc_builtins.h"
#include "keywords.h"
#include "repairs.h"

// In a template, the plugin finds this for a kernel that may be declared by the time of instantiation.
template <class _KernelIsNotDeclared>
void __cuferry_undeclared_kernel();

// The plugin makes this class final where the trait holds for the type.
template <class, int>
struct __cuferry_closure_trait {};
#define __nv_is_extended_device_lambda_closure_type(...) __is_final(::__cuferry_closure_trait<__VA_ARGS__, 0>)
#define __nv_is_extended_host_device_lambda_closure_type(...) __is_final(::__cuferry_closure_trait<__VA_ARGS__, 1>)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
  __is_final(::__cuferry_closure_trait<__VA_ARGS__, 2>)
