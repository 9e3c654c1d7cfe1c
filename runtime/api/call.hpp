// What surrounds every call of the API: one lock for all of the layer's state, and the calling thread's own state.
#pragma once

#include <memory>
#include <vector>

#include "runtime/platform/platform.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {

struct Context;
struct Stream;

struct CallKind {
  bool driver = false;
  bool per_thread_stream = false;
  bool needs_device = false;
};

struct Thread {
  struct Configuration {
    dim3 grid, block;
    std::size_t shared_bytes;
    cudaStream_t stream;
  };

  CallKind call;
  bool in_call = false;
  bool in_callback = false;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  std::vector<Configuration> configurations;
  std::vector<std::shared_ptr<Context>> contexts;  // a stack
  std::vector<std::shared_ptr<Stream>> streams;    // its default stream in each context
};

Thread& this_thread();

// From now on the driver API may be used, and a forked child may use nothing.
void initialize();

cudaError_t run_call(CallKind kind, void (*body)(const void*), const void* closure) noexcept;

// Runs `body` under the lock, and returns the code of what it throws.
template <class Body>
cudaError_t run_call(CallKind kind, const Body& body) noexcept {
  return run_call(kind, [](const void* closure) { (*static_cast<const Body*>(closure))(); }, &body);
}

// Lets other threads call while this one blocks. Afterwards, only what it holds a shared_ptr to is sure to exist.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  ~Unlocked();
};

// Calls a function of the program's, from which nothing may wait for the device.
void run_callback(const std::function<void()>& callback);

}  // namespace cuferry::runtime
