/* The functions that compiled CUDA code calls by itself: the two halves of a launch, and the registration of a
   file's kernels and variables. clang fixes their names and arguments. */
#pragma once

#include "../../driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes __CUFERRY_DEFAULT(0),
                                        cudaStream_t stream __CUFERRY_DEFAULT(0))
    __CUFERRY_USES_STREAM(__cudaPushCallConfiguration);

/* The compiler declares these itself, and so may a program. */
#ifdef __CUFERRY_BUILDING_RUNTIME
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream);
void** __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void** module);
void __cudaUnregisterFatBinary(void** module);
void __cudaRegisterFunction(void** module, const char* stub, char* deviceFunction, const char* name, int threadLimit,
                            uint3* thread, uint3* block, dim3* blockSize, dim3* gridSize, int* warpWidth);
void __cudaRegisterVar(void** module, char* shadow, char* deviceAddress, const char* name, int external, size_t size,
                       int constant, int global);
void __cudaRegisterManagedVar(void** module, void** pointer, char* deviceAddress, const char* name, int external,
                              size_t size, int constant, int global);
char __cudaInitModule(void** module);

typedef void (*__cuferry_submit)(void* vendorStream, void* data);

/* For the libraries that forward to a vendor's. `submit` gets the vendor's stream, before this returns or, if the
   stream is capturing, at each launch of the graph. `release` is called once, when `data` is no longer needed. */
cudaError_t __cudaSubmitToStream(cudaStream_t stream, __cuferry_submit submit, void* data, void (*release)(void*));
#endif

#ifdef __cplusplus
}
#endif
