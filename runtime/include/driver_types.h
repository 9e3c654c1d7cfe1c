/* The types and constants of the runtime API. Compiled programs depend on these layouts and values. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <limits.h>

#include "cuferry/api/common.h"
#include "host_defines.h"
#include "vector_types.h"

#define CUDART_CB

#define __CUFERRY_RUNTIME(value, name) name = value,
#define __CUFERRY_BOTH(value, name, driver_name) name = value,
#define __CUFERRY_DRIVER(value, name)
enum cudaError {
#include "cuferry/api/error_codes.def"
  cudaErrorApiFailureBase = 10000
};
enum cudaDeviceAttr {
#include "cuferry/api/device_attributes.def"
  cudaDevAttrMax,
  cudaDevAttrMaxTimelineSemaphoreInteropSupported = cudaDevAttrTimelineSemaphoreInteropSupported
};
#undef __CUFERRY_RUNTIME
#undef __CUFERRY_BOTH
#undef __CUFERRY_DRIVER

typedef enum cudaError cudaError_t;
typedef struct CUuuid_st cudaUUID_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUfunc_st* cudaFunction_t;
typedef struct CUkern_st* cudaKernel_t;
typedef struct CUlib_st* cudaLibrary_t;
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUuserObject_st* cudaUserObject_t;
typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray* cudaMipmappedArray_const_t;

#include "cuferry/api/runtime_device_types.h"
#include "cuferry/api/runtime_memory_types.h"
#include "cuferry/api/runtime_work_types.h"

#include "cuferry/api/runtime_node_types.h"

#endif
