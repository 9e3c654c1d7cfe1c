// The work that a platform's queue accepts. All of it has been validated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <driver_types.h>

namespace cuferry::runtime {

class Image;

// What a launch is checked against.
struct KernelBounds {
  std::size_t static_shared_bytes = 0;
  unsigned threads = 0;             // the most threads a block; 0 leaves it to the device
  bool threads_by_default = false;  // that bound is the target's, not from __launch_bounds__
  dim3 cluster{0, 0, 0};            // from __cluster_dims__
  // How many blocks fit one processor, where the platform knows better than the device's limits tell.
  std::function<int(int threads, std::size_t dynamic_shared_bytes)> resident_blocks;
};

struct Kernel {
  struct Parameter {
    std::size_t offset, size;
  };

  std::shared_ptr<const Image> image;
  const void* entry = nullptr;  // the platform's own
  std::string name;
  std::vector<Parameter> parameters;
  std::size_t parameter_bytes = 0;
  std::size_t local_bytes = 0;
  int registers = 32;         // nominal where threads have none of their own
  unsigned architecture = 0;  // 75 for sm_75
  KernelBounds bounds;
};

struct Geometry {
  dim3 grid, block;
  std::size_t shared_bytes = 0;  // dynamic
  dim3 cluster{0, 0, 0};
  bool cooperative = false;
};

struct Launch {
  std::shared_ptr<const Kernel> kernel;
  Geometry geometry;
  std::vector<std::byte> parameters;
};

// The corner of a box in memory, and the bytes between its rows and between its slices.
struct Place {
  char* address = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;
};

struct Copy {
  Place to, from;
  cudaExtent extent{};                             // the width counts bytes
  cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;  // never cudaMemcpyDefault
  bool pageable = false;                           // one side is memory that the device does not know
  std::shared_ptr<void> staging;                   // owns `from`, if that is a snapshot of the caller's memory
};

struct Fill {
  Place to;
  cudaExtent extent{};  // the width counts bytes
  std::uint64_t value = 0;
  unsigned value_bytes = 1;
};

// Moves managed memory, as a hint.
struct Prefetch {
  const void* address = nullptr;
  std::size_t size = 0;
  int ordinal = 0;  // or cudaCpuDeviceId
};

// Holds the queue up until a word in memory meets a condition.
struct WaitValue {
  // In CUDA's and HIP's order. `reached` is the sign of the word less the value, so a counter may wrap.
  enum Condition : unsigned { reached, equal, shares_one, shares_zero };

  void* address = nullptr;
  std::uint64_t value = 0;
  unsigned bytes = 4;  // or 8
  Condition condition = reached;
};

// Stores a word once the work before it is visible to all.
struct WriteValue {
  void* address = nullptr;
  std::uint64_t value = 0;
  unsigned bytes = 4;  // or 8
};

// Runs on a thread of the platform's. The argument is the session's fault.
struct HostCall {
  std::function<void(cudaError_t)> call;
};

// Keeps something alive until the work before it has ended.
struct Release {
  std::shared_ptr<void> resource;
};

using Command = std::variant<Launch, Copy, Fill, Prefetch, WaitValue, WriteValue, HostCall, Release>;

}  // namespace cuferry::runtime
