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

int hipfftExecC2C(cufftHandle* plan, cufftComplex* in, cufftComplex* out, int sign) {
  return cufftExecC2C(*plan, in, out, sign);
}
int hipfftExecZ2Z(cufftHandle* plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int sign) {
  return cufftExecZ2Z(*plan, in, out, sign);
}
int hipfftExecR2C(cufftHandle* plan, cufftReal* in, cufftComplex* out) { return cufftExecR2C(*plan, in, out); }
int hipfftExecC2R(cufftHandle* plan, cufftComplex* in, cufftReal* out) { return cufftExecC2R(*plan, in, out); }
int hipfftExecD2Z(cufftHandle* plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return cufftExecD2Z(*plan, in, out);
}
int hipfftExecZ2D(cufftHandle* plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return cufftExecZ2D(*plan, in, out);
}
}
