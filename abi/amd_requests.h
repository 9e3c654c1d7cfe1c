// What a kernel on an AMD GPU asks of the runtime, as cuferry/device_calls.h describes it. It is part of the format of
// amd_bundle.h.
//
// A kernel with needs_requests has one more parameter than its description lists, at the next multiple of 8: the
// address of its grid's own Requests. Its threads write their launches and copies there, and the host starts them when
// the grid has ended. Queries are answered from what the host has written beforehand, so no thread waits for the host.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): device code has no C++ library

#include "runtime/include/cuferry/device_calls.h"

namespace cuferry::amd {

inline constexpr uint32_t occupancy_step = 32;

// A module with needs_requests exports an array with one of these for each kernel of its description. In device code,
// the address of a kernel is that of its element. The runtime fills in those of the kernels that are marked is_child.
struct Child {
  uint32_t most_threads;
  uint32_t most_shared_bytes;  // dynamic
  uint32_t static_shared_bytes;
  // For blocks of up to 1, 2, 3... steps of threads and no dynamic shared memory: how many fit a processor.
  uint8_t resident_blocks[1024 / occupancy_step];
};

inline constexpr char children_symbol[] = "__cuferry_children";

struct Request {
  uint32_t operation;  // 0 after the last one
  __cuferry_device_call call;
};

// How much has been handed out. It is zeroed device memory, as not every bus carries atomics.
struct RequestCounters {
  uint64_t requests;
  uint64_t parameter_bytes;
};

// In coherent host memory, as are the arrays that it points to, but for the children.
struct Requests {
  RequestCounters* counters;
  Request* requests;
  uint64_t capacity;
  char* parameters;
  uint64_t parameter_capacity;
  const Child* children;
  uint64_t child_count;
  const int* attributes;     // by device, and then by cudaDeviceAttr
  uint64_t attribute_count;  // of each device
  const uint64_t* limits;    // by cudaLimit
  uint64_t limit_count;
  uint32_t device, device_count;
  uint32_t shared_bytes_per_processor;
  uint32_t overflowed;    // set by a thread whose request found no room
  uint32_t synchronized;  // set by a thread that would wait for requests, which have not started
};

}  // namespace cuferry::amd
