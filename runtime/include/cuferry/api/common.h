/* What the runtime API and the driver API have in common: handles, and the macros that declarations use. */
#pragma once

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

/* Under `--default-stream per-thread`, a function is the twin with this symbol, in which stream 0 is the thread's own.
 */
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define __CUFERRY_PER_THREAD(symbol) __asm__(#symbol)
#else
#define __CUFERRY_PER_THREAD(symbol)
#endif

#ifdef __cplusplus
#define __CUFERRY_DEFAULT(value) = value
#else
#define __CUFERRY_DEFAULT(value)
#endif

/* Before C++11, a union cannot hold a type with a constructor. */
#if defined(__cplusplus) && __cplusplus < 201103L
#define __CUFERRY_DIM3_IN_UNION uint3
#else
#define __CUFERRY_DIM3_IN_UNION dim3
#endif

/* A target that rehearses another GPU gives its warp size, threads and shared bytes here. Modules carry the same, but a
   program may ask about the device without having any. */
#if defined(__CUFERRY_REHEARSAL__) && !defined(__CUDA_ARCH__)
__attribute__((__weak__, __visibility__("default"))) int __cuferry_rehearsed_limits_1[3] = {__CUFERRY_REHEARSAL__};
#endif

struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
struct CUkern_st;
struct CUlib_st;
struct CUmemPoolHandle_st;
struct CUstream_st;
struct CUuserObject_st;

#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
