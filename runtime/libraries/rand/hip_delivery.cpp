// Over HIP, the numbers are copied from the host. hipRAND would be faster, but its sequences are not cuRAND's.
#include <atomic>
#include <memory>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"
#include "runtime/libraries/rand/delivery.hpp"

namespace cuferry::libraries::rand {

bool deliver(cudaStream_t stream, void* output, std::size_t bytes, const std::function<void(void*)>& write) {
  static const HipLibrary runtime("amdhip64", "cuRAND");
  static const auto copy = runtime.find<int(void*, const void*, std::size_t, int, ihipStream_t*)>("hipMemcpyAsync");
  static const auto wait = runtime.find<int(ihipStream_t*)>("hipStreamSynchronize");
  if (!copy || !wait) return false;
  const std::shared_ptr<char[]> numbers(new char[bytes]);
  const auto failed = std::make_shared<std::atomic<bool>>();
  const cudaError_t error = submit_to_hip(stream, [=](ihipStream_t* hip_stream) {
    write(numbers.get());
    *failed = copy(output, numbers.get(), bytes, cudaMemcpyHostToDevice, hip_stream) != 0 || wait(hip_stream) != 0;
  });
  return error == cudaSuccess && !*failed;
}

}  // namespace cuferry::libraries::rand
