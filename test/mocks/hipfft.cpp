// A mock libhipfft over the cpu target's cuFFT. As in hipFFT, a plan is a pointer.
// It also has the functions of HIP's runtime that cuFFT and cuRAND call.
#include <cuda_runtime_api.h>
#include <cufft.h>

#include <set>

namespace {

// Of the plans whose output has gaps.
std::set<cufftHandle*> strided;

}  // namespace

extern "C" {

int hipMalloc(void** block, size_t size) { return cudaMalloc(block, size); }
int hipFree(void* block) { return cudaFree(block); }
int hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                     cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream);
}
int hipMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, size, kind, stream);
}
int hipStreamSynchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

int hipfftCreate(cufftHandle** plan) { return cufftCreate(*plan = new cufftHandle); }
int hipfftDestroy(cufftHandle* plan) { return cufftDestroy(*plan); }
int hipfftSetStream(cufftHandle* plan, cudaStream_t stream) { return cufftSetStream(*plan, stream); }

int hipfftMakePlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                       int ostride, int odist, cufftType type, int batch, size_t* size) {
  if (ostride == 3 && odist > 1 && n[rank - 1] > 1) strided.insert(plan);
  return cufftMakePlanMany(*plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, size);
}

int hipfftExecC2C(cufftHandle* plan, cufftComplex* in, cufftComplex* out, int sign) {
  // rocFFT may overwrite what lies between the elements.
  if (strided.contains(plan) && in != out) cudaMemset(out + 1, 0, sizeof *out);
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
