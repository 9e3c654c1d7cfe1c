// What a kernel's calls of cuferry/device_calls.h mean, and the order in which its requests run, on any platform.
#pragma once

#include <iterator>
#include <vector>

#include "runtime/include/cuferry/device_calls.h"
#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

inline bool is_tail_request(const __cuferry_device_call& call) {
  return reinterpret_cast<std::uintptr_t>(call.__stream) == __CUFERRY_TAIL_STREAM;
}

inline Geometry requested_geometry(const __cuferry_device_call& call) {
  const auto dimensions = [](const unsigned* size) { return dim3{size[0], size[1], size[2]}; };
  return {dimensions(call.__launch.__grid), dimensions(call.__launch.__block), call.__launch.__shared_bytes};
}

inline Copy requested_copy(const __cuferry_device_call& call) {
  const auto& transfer = call.__transfer;
  return {{static_cast<char*>(transfer.__to), transfer.__to_pitch, 0},
          {static_cast<char*>(const_cast<void*>(transfer.__from)), transfer.__from_pitch, 0},
          {transfer.__width, transfer.__height, 1}};
}

inline Fill requested_fill(const __cuferry_device_call& call) {
  const auto& transfer = call.__transfer;
  return {{static_cast<char*>(transfer.__to), transfer.__to_pitch, 0},
          {transfer.__width, transfer.__height, 1},
          static_cast<std::uint8_t>(transfer.__byte)};
}

// `run` takes one request, and returns those that it made, with its tail launches last. The order is depth first,
// because a grid is complete only when its children are. A chain of tail launches takes no stack.
template <class Request, class Run>
void run_depth_first(std::vector<Request> requests, const Session& session, const Run& run) {
  std::vector<Request> stack(std::make_move_iterator(requests.rbegin()), std::make_move_iterator(requests.rend()));
  while (!stack.empty() && session.fault == cudaSuccess) {
    Request request = std::move(stack.back());
    stack.pop_back();
    std::vector<Request> more = run(std::move(request));
    std::move(more.rbegin(), more.rend(), std::back_inserter(stack));
  }
}

}  // namespace cuferry::runtime
