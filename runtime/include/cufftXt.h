/* cuFFT's calls that take data types. Callbacks and plans for several devices are absent. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, cudaDataType input_type, long long* onembed, long long ostride,
                                long long odist, cudaDataType output_type, long long batch, size_t* work_size,
                                cudaDataType execution_type);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, cudaDataType input_type, long long* onembed, long long ostride,
                               long long odist, cudaDataType output_type, long long batch, size_t* work_size,
                               cudaDataType execution_type);
cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction);

#ifdef __cplusplus
}
#endif

#endif
