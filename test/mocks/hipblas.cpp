// A mock libhipblas over the cpu target's cuBLAS, with the numbers and habits of ROCm version ROCM: 5, 6 or 7.
// It also has the few functions of HIP's runtime that the libraries call.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>

#include "hip_handles.hpp"

namespace {

// Each throws if the number is not hipBLAS's.
using Numbers = std::map<int, long>;
const Numbers old_types{{150, CUDA_R_16F}, {151, CUDA_R_32F}, {152, CUDA_R_64F}, {168, CUDA_R_16BF}};
const std::map<char, Numbers> options{
    {'o', {{111, CUBLAS_OP_N}, {112, CUBLAS_OP_T}, {113, CUBLAS_OP_C}}},
    {'u', {{121, CUBLAS_FILL_MODE_UPPER}, {122, CUBLAS_FILL_MODE_LOWER}}},
    {'d', {{131, CUBLAS_DIAG_NON_UNIT}, {132, CUBLAS_DIAG_UNIT}}},
    {'s', {{141, CUBLAS_SIDE_LEFT}, {142, CUBLAS_SIDE_RIGHT}}},
    {'g', {{160, CUBLAS_GEMM_DEFAULT}}},
    {'c', {{0, CUBLAS_COMPUTE_16F}, {2, CUBLAS_COMPUTE_32F}, {7, CUBLAS_COMPUTE_64F}, {9, CUBLAS_COMPUTE_32I}}}};

// `kinds` has a letter for each parameter: one of those above, t for a data type, or a dot.
int forward(void* function, const char* name, const char* kinds, std::array<long, 23> a) {
  const bool has_old_types = ROCM < 7 && !strstr(name, "_v2");
  if (ROCM < 6 && strstr(name, "trmm")) a[12] = a[10], a[13] = a[11];
  for (size_t i = 0; kinds[i]; ++i) {
    if (has_old_types && strchr("tc", kinds[i]))
      a[i] = old_types.at(a[i]);
    else if (options.contains(kinds[i]))
      a[i] = options.at(kinds[i]).at(a[i]);
  }
  const int status = reinterpret_cast<int (*)(...)>(function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8],
                                                              a[9], a[10], a[11], a[12], a[13], a[14], a[15], a[16],
                                                              a[17], a[18], a[19], a[20], a[21], a[22]);
  return status == CUBLAS_STATUS_INVALID_VALUE ? 3 : status == CUBLAS_STATUS_NOT_SUPPORTED ? 7 : status ? 6 : 0;
}

}  // namespace

#define WORDS(word)                                                                                               \
  word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n, \
      word o, word p, word q, word r, word s, word t, word u, word v, word w
#define FORWARD(name, symbol, kinds)                      \
  extern "C" int mock_##name(WORDS(long)) __asm__(#name); \
  extern "C" char real_##name[] __asm__(#symbol);         \
  int mock_##name(WORDS(long)) { return forward(real_##name, #name, kinds, {WORDS()}); }

// The test writes this from cuBLAS's declarations.
#include "routines.def"

// clang-format off
FORWARD(hipblasCreate, cublasCreate_v2, "") FORWARD(hipblasSetPointerMode, cublasSetPointerMode_v2, "")
    // clang-format on

    extern "C" {
  int hipblasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return may_pass(handle, stream) ? cublasSetStream_v2(handle, stream) : 6;
  }
  int hipblasDestroy(cublasHandle_t handle) { return streams.erase(handle), cublasDestroy_v2(handle); }
#if ROCM >= 6
  void hipblasGemmExWithFlags() { abort(); }
#endif
  int hipMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, size, kind, stream);
  }
  int hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream);
  }
  int hipStreamSynchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
  int hipDeviceSynchronize() { return cudaDeviceSynchronize(); }
  int hipGetDeviceCount(int* count) { return *count = 2, 0; }
  int hipDeviceGetName(char* name, int, int device) { return strcpy(name, device ? "Second" : "First"), 0; }
}
