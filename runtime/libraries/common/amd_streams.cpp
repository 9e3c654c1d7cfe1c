// On `amd`, streams and graphs are our runtime's, so it makes the call.
#include <exception>
#include <utility>

#include "runtime/libraries/common/hip_streams.hpp"

extern "C" cudaError_t __cudaLaunchNative(cudaStream_t stream, cudaError_t (*enqueue)(void* hip_stream, void* data),
                                          void (*release)(void* data), void* data);

namespace cuferry::libraries {
namespace {

using Submit = std::function<void(ihipStream_t*)>;

// Null during a graph's launch, when no caller is there to catch.
thread_local std::exception_ptr* thrown;

cudaError_t enqueue(void* stream, void* submit) {
  try {
    (*static_cast<Submit*>(submit))(static_cast<ihipStream_t*>(stream));
  } catch (...) {
    if (!thrown) return cudaErrorUnknown;
    *thrown = std::current_exception();
  }
  return cudaSuccess;
}

void release(void* submit) { delete static_cast<Submit*>(submit); }

}  // namespace

cudaError_t submit_to_hip(cudaStream_t stream, Submit submit) {
  auto* kept = new Submit(std::move(submit));
  std::exception_ptr exception;
  thrown = &exception;
  const cudaError_t error = __cudaLaunchNative(stream, enqueue, release, kept);
  thrown = nullptr;
  if (exception) std::rethrow_exception(exception);
  return error;
}

}  // namespace cuferry::libraries
