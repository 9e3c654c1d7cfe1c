// On `amd`, streams and graphs are our runtime's, so it makes the call.
#include "runtime/libraries/common/hip_streams.hpp"

extern "C" cudaError_t __cudaSubmitToStream(cudaStream_t stream, void (*submit)(void* hip_stream, void* data),
                                            void* data, void (*release)(void* data));

namespace cuferry::libraries {

cudaError_t submit_to_hip(cudaStream_t stream, std::function<void(ihipStream_t*)> submit) {
  using Submit = decltype(submit);
  return __cudaSubmitToStream(
      stream,
      [](void* hip_stream, void* kept) { (*static_cast<Submit*>(kept))(static_cast<ihipStream_t*>(hip_stream)); },
      new Submit(std::move(submit)), [](void* kept) { delete static_cast<Submit*>(kept); });
}

}  // namespace cuferry::libraries
