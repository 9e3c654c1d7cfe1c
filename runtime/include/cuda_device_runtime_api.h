/* The part of the runtime API that a kernel may call, launches included. As with nvcc, it needs -rdc. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"
#include "cuferry/device_calls.h"

#define cudaStreamTailLaunch ((cudaStream_t)__CUFERRY_TAIL_STREAM)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#if defined(__CUDACC__) && defined(__CLANG_RDC__)

#include "cuferry/device/control.h"

namespace __cuferry {

__CUFERRY_DEVICE cudaError_t ask_runtime(__cuferry_device_operation __operation, __cuferry_device_call&& __call = {}) {
  __call.__block_rank = linear_index(blockIdx, gridDim);
  __call.__thread_rank = unsigned(linear_index(threadIdx, blockDim));
  return cudaError_t(__cuferry_runtime_call(__operation, &__call));
}

// A call that fails without asking the runtime must still leave its error for cudaGetLastError.
__CUFERRY_DEVICE cudaError_t fail_with(cudaError_t __error) {
  __cuferry_device_call __call = {};
  __call.__query = {__error, 0, nullptr};
  return ask_runtime(__cuferry_set_last_error, static_cast<__cuferry_device_call&&>(__call));
}

template <class _Result>
__CUFERRY_DEVICE cudaError_t query_runtime(__cuferry_device_operation __operation, int __which, _Result* __result,
                                           size_t __argument = 0, const void* __kernel = nullptr) {
  if (!__result) return fail_with(cudaErrorInvalidValue);
  __cuferry_device_call __call = {};
  __call.__query = {__which, __argument, __kernel};
  const cudaError_t __status = ask_runtime(__operation, static_cast<__cuferry_device_call&&>(__call));
  if (__status == cudaSuccess) *__result = (_Result)__call.__query.__value;
  return __status;
}

__CUFERRY_DEVICE cudaError_t request_transfer(__cuferry_device_operation __operation, cudaStream_t __stream,
                                              decltype(__cuferry_device_call::__transfer) __transfer) {
  __cuferry_device_call __call = {};
  __call.__stream = __stream;
  __call.__transfer = __transfer;
  return ask_runtime(__operation, static_cast<__cuferry_device_call&&>(__call));
}

template <class _Result>
__CUFERRY_DEVICE cudaError_t answer_with(_Result* __result, NotDeduced<_Result> __value) {
  if (!__result) return fail_with(cudaErrorInvalidValue);
  *__result = __value;
  return cudaSuccess;
}

}  // namespace __cuferry

// clang turns <<<...>>> into calls of these two by name, and would not emit inline definitions for them.
extern "C" __device__ __attribute__((weak, nodebug)) void* cudaGetParameterBuffer(size_t /*alignment*/, size_t __size) {
  void* __buffer = nullptr;
  __cuferry::query_runtime(__cuferry_get_parameter_buffer, 0, &__buffer, __size);
  return __buffer;
}
extern "C" __device__ __attribute__((weak, nodebug)) cudaError_t cudaLaunchDevice(void* __kernel, void* __parameters,
                                                                                  dim3 __grid, dim3 __block,
                                                                                  unsigned __shared_bytes,
                                                                                  cudaStream_t __stream) {
  __cuferry_device_call __call = {};
  __call.__stream = __stream;
  __call.__launch = {
      __kernel, __parameters, {__grid.x, __grid.y, __grid.z}, {__block.x, __block.y, __block.z}, __shared_bytes};
  return __cuferry::ask_runtime(__cuferry_launch_device, static_cast<__cuferry_device_call&&>(__call));
}

#define __CUFERRY_API __CUFERRY_DEVICE cudaError_t

__CUFERRY_API cudaGetLastError() { return __cuferry::ask_runtime(__cuferry_get_last_error); }
__CUFERRY_API cudaPeekAtLastError() { return __cuferry::ask_runtime(__cuferry_peek_last_error); }
__CUFERRY_API cudaDeviceSynchronize() { return __cuferry::ask_runtime(__cuferry_synchronize); }

static __device__ inline const char* cudaGetErrorName(cudaError_t __error) {
#define __CUFERRY_ENUMERATOR(name, code) \
  if (__error == code) return #name;
#include "cuferry/api/runtime_errors.def"
#undef __CUFERRY_ENUMERATOR
  return "unrecognized error code";
}
static __device__ inline const char* cudaGetErrorString(cudaError_t __error) {
#define __CUFERRY_ERROR_TEXT(code, text) \
  if (__error == code) return text;
#include "cuferry/error_texts.def"
#undef __CUFERRY_ERROR_TEXT
  return "unrecognized error code";
}

__CUFERRY_API cudaGetDevice(int* __device) { return __cuferry::query_runtime(__cuferry_get_device, 0, __device); }
__CUFERRY_API cudaGetDeviceCount(int* __count) {
  return __cuferry::query_runtime(__cuferry_get_device_count, 0, __count);
}
__CUFERRY_API cudaRuntimeGetVersion(int* __version) { return __cuferry::answer_with(__version, CUDART_VERSION); }
__CUFERRY_API cudaDeviceGetAttribute(int* __value, cudaDeviceAttr __attribute_id, int __device) {
  return __cuferry::query_runtime(__cuferry_get_attribute, __attribute_id, __value, __device);
}
__CUFERRY_API cudaDeviceGetLimit(size_t* __value, cudaLimit __limit) {
  return __cuferry::query_runtime(__cuferry_get_limit, __limit, __value);
}
template <class _Kernel>
__CUFERRY_API cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* __blocks, _Kernel __kernel, int __threads,
                                                                     size_t __shared_bytes, unsigned /*flags*/) {
  return __cuferry::query_runtime(__cuferry_get_occupancy, __threads, __blocks, __shared_bytes, (const void*)__kernel);
}
template <class _Kernel>
__CUFERRY_API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, _Kernel __kernel, int __threads,
                                                            size_t __shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(__blocks, __kernel, __threads, __shared_bytes, 0);
}

__CUFERRY_API cudaMalloc(void** __address, size_t __size) {
  *__address = malloc(__size);
  return *__address || __size == 0 ? cudaSuccess : __cuferry::fail_with(cudaErrorMemoryAllocation);
}
template <class _Tp>
__CUFERRY_API cudaMalloc(_Tp** __address, size_t __size) {
  return cudaMalloc((void**)__address, __size);
}
__CUFERRY_API cudaFree(void* __address) {
  free(__address);
  return cudaSuccess;
}

__CUFERRY_API cudaMemcpy2DAsync(void* __to, size_t __to_pitch, const void* __from, size_t __from_pitch, size_t __width,
                                size_t __height, cudaMemcpyKind, cudaStream_t __stream = nullptr) {
  return __cuferry::request_transfer(__cuferry_copy, __stream,
                                     {__to, __from, __to_pitch, __from_pitch, __width, __height, 0});
}
__CUFERRY_API cudaMemcpyAsync(void* __to, const void* __from, size_t __size, cudaMemcpyKind __kind,
                              cudaStream_t __stream = nullptr) {
  return cudaMemcpy2DAsync(__to, __size, __from, __size, __size, 1, __kind, __stream);
}
__CUFERRY_API cudaMemset2DAsync(void* __to, size_t __pitch, int __byte, size_t __width, size_t __height,
                                cudaStream_t __stream = nullptr) {
  return __cuferry::request_transfer(__cuferry_fill, __stream, {__to, nullptr, __pitch, 0, __width, __height, __byte});
}
__CUFERRY_API cudaMemsetAsync(void* __to, int __byte, size_t __size, cudaStream_t __stream = nullptr) {
  return cudaMemset2DAsync(__to, __size, __byte, __size, 1, __stream);
}

// A grid's requests run in the order in which they were made, which satisfies every stream and event.
__CUFERRY_API cudaStreamCreateWithFlags(cudaStream_t* __stream, unsigned) {
  return __cuferry::answer_with(__stream, cudaStreamFireAndForget);
}
__CUFERRY_API cudaEventCreateWithFlags(cudaEvent_t* __event, unsigned) {
  return __cuferry::answer_with(__event, cudaEvent_t(1));
}
__CUFERRY_API cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__CUFERRY_API cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__CUFERRY_API cudaEventRecord(cudaEvent_t, cudaStream_t = nullptr) { return cudaSuccess; }
__CUFERRY_API cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t = nullptr, unsigned = 0) { return cudaSuccess; }
__CUFERRY_API cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }

#undef __CUFERRY_API

#endif
#endif
