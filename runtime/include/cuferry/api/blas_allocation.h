/* Part of cublas.h. These are inline because over HIP's headers, cudaMalloc is too. */
#pragma once

static __inline__ cublasStatus_t cublasAlloc(int n, int size, void** pointer) {
  if (n <= 0 || size <= 0) return cublasCuferryNote(CUBLAS_STATUS_INVALID_VALUE);
  return cublasCuferryNote(cudaMalloc(pointer, (size_t)n * size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS);
}

static __inline__ cublasStatus_t cublasFree(void* pointer) {
  return cublasCuferryNote(cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS);
}
