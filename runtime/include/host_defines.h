/* CUDA's keywords. Outside a CUDA compilation the execution and memory spaces expand to nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__clang__) && defined(__CUDA__) && defined(__CUDACC__)
#define __CUFERRY_CUDA_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define __CUFERRY_CUDA_ATTRIBUTE(...)
#endif

/* Each keyword may have been defined already, by the dialect's header or by a program that also builds without CUDA. */
#ifndef __host__
#define __host__ __CUFERRY_CUDA_ATTRIBUTE(host)
#endif
#ifndef __device__
#define __device__ __CUFERRY_CUDA_ATTRIBUTE(device)
#endif
#ifndef __global__
#define __global__ __CUFERRY_CUDA_ATTRIBUTE(global)
#endif
#ifndef __shared__
#define __shared__ __CUFERRY_CUDA_ATTRIBUTE(shared)
#endif
#ifndef __constant__
#define __constant__ __CUFERRY_CUDA_ATTRIBUTE(constant)
#endif
#ifndef __grid_constant__
#define __grid_constant__ __CUFERRY_CUDA_ATTRIBUTE(grid_constant)
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...) __CUFERRY_CUDA_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#endif
#ifndef __cluster_dims__
#define __cluster_dims__(...) __CUFERRY_CUDA_ATTRIBUTE(cluster_dims(__VA_ARGS__))
#endif

/* clang alone would give the host and the device a copy each, so in CUDA code only the dialect defines this one. */
#if !defined(__managed__) && !defined(__CUDACC__)
#define __managed__
#endif

/* Hints to NVIDIA's register allocator and inliner. */
#ifndef __maxnreg__
#define __maxnreg__(count)
#endif
#ifndef __local_maxnreg__
#define __local_maxnreg__(count)
#endif
#ifndef __inline_hint__
#define __inline_hint__
#endif
#ifndef __nv_pure__
#define __nv_pure__ __attribute__((pure))
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))
#define __thread__ __thread
#define __device_builtin__
#define __cudart_builtin__

#ifndef CUDARTAPI
#define CUDARTAPI
#endif

/* How the library's own small functions are declared: inlined even at -O0, and stepped over by a debugger. */
#ifdef __CUDACC__
#define __CUFERRY_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define __CUFERRY_INLINE __inline__
#endif
#define __CUFERRY_DEVICE static __device__ __CUFERRY_INLINE
#define __CUFERRY_HOST_DEVICE static __host__ __device__ __CUFERRY_INLINE

/* Programs define for themselves what their GPU or their toolkit lacked. A template gives way to such a definition.
   The attribute lets it still win a tie against a program's template, as CUDA's plain function does. No
   argument that a program writes between angle brackets has the parameter's type. */
#if defined(__CUDACC__) && __has_attribute(enable_if)
enum __cuferry_replaceable : int;
#define __CUFERRY_REPLACEABLE                                \
  template <__cuferry_replaceable = __cuferry_replaceable()> \
  __attribute__((enable_if(true, "")))
#else
#define __CUFERRY_REPLACEABLE template <int = 0>
#endif
#define __CUFERRY_INTRINSIC __CUFERRY_REPLACEABLE __CUFERRY_DEVICE
#define __CUFERRY_HOST_INTRINSIC __CUFERRY_REPLACEABLE __CUFERRY_HOST_DEVICE

#endif
