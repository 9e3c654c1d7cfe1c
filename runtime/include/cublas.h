/* cuBLAS's first interface: one hidden handle, letters for options, scalars by value, and a last error. */
#ifndef CUBLAS_H_
#define CUBLAS_H_
#pragma GCC system_header

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions; include only one"
#endif

#include <cuda_runtime.h>

#include "cublas_api.h"

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

/* The hidden handle, which is made on first use; null if it cannot be. */
cublasHandle_t cublasCuferryHandle(void);
/* Makes `status` the last error, and returns it. */
cublasStatus_t cublasCuferryNote(cublasStatus_t status);
/* The enumerator that `letter` stands for, in either case, if `letters` has one for each in order. */
int cublasCuferryOption(char letter, const char* letters);

#ifdef __cplusplus
}
#endif

static __inline__ cublasStatus_t cublasGetVersion(int* version) {
  return cublasGetVersion_v2(cublasCuferryHandle(), version);
}

static __inline__ cublasStatus_t cublasAlloc(int n, int size, void** pointer) {
  if (n <= 0 || size <= 0) return cublasCuferryNote(CUBLAS_STATUS_INVALID_VALUE);
  return cublasCuferryNote(cudaMalloc(pointer, (size_t)n * size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS);
}

static __inline__ cublasStatus_t cublasFree(void* pointer) {
  return cublasCuferryNote(cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS);
}

#include "cuferry/blas/legacy_routines.h"

#endif
