// Over HIP's headers, a stream is HIP's own, and so is its capture.
#include "runtime/libraries/common/hip_streams.hpp"

namespace cuferry::libraries {

// NOLINTNEXTLINE(performance-unnecessary-value-param): `amd` keeps it.
cudaError_t submit_to_hip(cudaStream_t stream, std::function<void(ihipStream_t*)> submit) {
  submit(reinterpret_cast<ihipStream_t*>(stream));
  return cudaSuccess;
}

}  // namespace cuferry::libraries
