// On `amd`, streams and graphs are our runtime's, so it makes the call.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#include "runtime/libraries/common/hip_streams.hpp"

extern "C" cudaError_t __cudaSubmitToStream(cudaStream_t stream, void (*submit)(void* hip_stream, void* data),
                                            void* data, void (*release)(void* data));

namespace cuferry::libraries {
namespace {

using Submit = std::function<void(ihipStream_t*)>;

// Null during a graph's launch, when no caller is there to catch.
thread_local std::exception_ptr* thrown;

void enqueue(void* stream, void* submit) {
  try {
    (*static_cast<Submit*>(submit))(static_cast<ihipStream_t*>(stream));
  } catch (...) {
    if (!thrown) {
      std::fputs("cuferry: a library's call in a graph failed.\n", stderr);
      std::abort();
    }
    *thrown = std::current_exception();
  }
}

void release(void* submit) { delete static_cast<Submit*>(submit); }

}  // namespace

cudaError_t submit_to_hip(cudaStream_t stream, Submit submit) {
  auto* kept = new Submit(std::move(submit));
  std::exception_ptr exception;
  thrown = &exception;
  const cudaError_t error = __cudaSubmitToStream(stream, enqueue, kept, release);
  thrown = nullptr;
  if (exception) std::rethrow_exception(exception);
  return error;
}

}  // namespace cuferry::libraries
