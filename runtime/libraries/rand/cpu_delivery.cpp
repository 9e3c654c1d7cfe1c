// On `cpu`, the device's memory is the host's.
#include "runtime/libraries/common/host_work.hpp"
#include "runtime/libraries/rand/delivery.hpp"

namespace cuferry::libraries::rand {

bool deliver(cudaStream_t stream, void* output, std::size_t /*bytes*/, const std::function<void(void*)>& write) {
  return enqueue(stream, [=] { write(output); }) == cudaSuccess;
}

}  // namespace cuferry::libraries::rand
