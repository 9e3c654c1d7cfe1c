// A mock libhipsolver over the cpu target's cuSOLVER, with the numbers and habits of hipSOLVER's source.
// It also has the few functions of HIP's runtime that cuSOLVER calls.
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <array>
#include <cstring>
#include <map>

namespace {

// Each throws if the number is not hipSOLVER's.
const std::map<char, std::map<int, long>> options{
    {'o', {{111, CUBLAS_OP_N}, {112, CUBLAS_OP_T}, {113, CUBLAS_OP_C}}},
    {'u', {{121, CUBLAS_FILL_MODE_UPPER}, {122, CUBLAS_FILL_MODE_LOWER}}},
    {'s', {{141, CUBLAS_SIDE_LEFT}, {142, CUBLAS_SIDE_RIGHT}}},
    {'v', {{201, CUSOLVER_EIG_MODE_NOVECTOR}, {202, CUSOLVER_EIG_MODE_VECTOR}}},
    {'t', {{211, CUSOLVER_EIG_TYPE_1}, {212, CUSOLVER_EIG_TYPE_2}, {213, CUSOLVER_EIG_TYPE_3}}},
    {'r', {{221, CUSOLVER_EIG_RANGE_ALL}, {222, CUSOLVER_EIG_RANGE_V}, {223, CUSOLVER_EIG_RANGE_I}}}};

constexpr int invalid_value = 3;

// `kinds` has a letter for each parameter that is no real number: one of those above, * for a pointer that must not be
// null, A for a matrix that is overwritten, or a dot. The two real numbers keep their bits, whatever their type.
int forward(void* function, const char* name, const char* kinds, double x, double y, std::array<long, 21> a) {
  for (size_t i = 0; kinds[i]; ++i) {
    if (kinds[i] == '*' && !a[i]) return invalid_value;
    if (options.contains(kinds[i])) a[i] = options.at(kinds[i]).at(a[i]);
  }
  const int status =
      reinterpret_cast<int (*)(...)>(function)(x, y, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
                                               a[11], a[12], a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20]);
  const auto spoil = [&](long array, int value, size_t size) {
    cudaStream_t stream = nullptr;
    cusolverDnGetStream(cusolverDnHandle_t(a[0]), &stream);
    cudaMemsetAsync(reinterpret_cast<void*>(array), value, size, stream);
  };
  if (const char* matrix = strchr(kinds, 'A')) spoil(a[matrix - kinds], 0xff, 4);
  if (strstr(name, "potrsBatched")) spoil(a[8], 0, sizeof(int) * int(a[9]));
  return status == CUSOLVER_STATUS_NOT_SUPPORTED ? 7 : status > invalid_value ? 6 : status;
}

}  // namespace

#define WORDS(word)                                                                                               \
  word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n, \
      word o, word p, word q, word r, word s, word t, word u
#define FORWARD(name, kinds)                                          \
  extern "C" char real_##name[] __asm__("cusolverDn" #name);          \
  extern "C" int hipsolverDn##name(double x, double y, WORDS(long)) { \
    return forward(real_##name, #name, kinds, x, y, {WORDS()});       \
  }

// The test writes this from cuSOLVER's declarations.
#include "routines.def"

extern "C" {
int hipMalloc(void** memory, size_t size) { return cudaMalloc(memory, size); }
int hipFree(void* memory) { return cudaFree(memory); }
int hipMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, size, kind, stream);
}
int hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                     cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream);
}
int hipMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return cudaMemsetAsync(to, value, size, stream);
}
int hipMemsetD32Async(int* to, int value, size_t count, cudaStream_t stream) {
  int error = 0;
  for (size_t i = 0; i < count; ++i)
    error |= cudaMemcpyAsync(to + i, &value, 4, cudaMemcpyDefault, stream) | cudaStreamSynchronize(stream);
  return error;
}
int hipStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamIsCapturing(stream, status);
}
int hipStreamSynchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
int hipDeviceSynchronize() { return cudaDeviceSynchronize(); }
}
