// A mock libhipfft over the cpu target's cuFFT. As in hipFFT, a plan is a pointer.
// It also has the two functions of HIP's runtime that cuRAND calls.
#include <cuda_runtime_api.h>
#include <cufft.h>

extern "C" {

int hipMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, size, kind, stream);
}
int hipStreamSynchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

int hipfftCreate(cufftHandle** plan) { return cufftCreate(*plan = new cufftHandle); }
int hipfftDestroy(cufftHandle* plan) { return cufftDestroy(*plan); }
int hipfftSetStream(cufftHandle* plan, cudaStream_t stream) { return cufftSetStream(*plan, stream); }

int hipfftMakePlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                       int ostride, int odist, cufftType type, int batch, size_t* size) {
  return cufftMakePlanMany(*plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, size);
}

#define COMPLEX(type, Element)                                                   \
  int hipfftExec##type(cufftHandle* plan, Element* in, Element* out, int sign) { \
    return cufftExec##type(*plan, in, out, sign);                                \
  }
#define REAL(type, From, To) \
  int hipfftExec##type(cufftHandle* plan, From* in, To* out) { return cufftExec##type(*plan, in, out); }
COMPLEX(C2C, cufftComplex)
COMPLEX(Z2Z, cufftDoubleComplex)
REAL(R2C, cufftReal, cufftComplex)
REAL(C2R, cufftComplex, cufftReal)
REAL(D2Z, cufftDoubleReal, cufftDoubleComplex)
REAL(Z2D, cufftDoubleComplex, cufftDoubleReal)
}
