// Events: the latest point at which each was recorded, in a queue or in a capture.
#pragma once

#include "runtime/api/stream.hpp"

namespace cuferry::runtime {

struct Event final : Resource {
  using Handle = cudaEvent_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  bool timed() const { return !(flags & cudaEventDisableTiming); }

  unsigned flags = 0;
  std::shared_ptr<const Marker> marker;  // null until it is recorded
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> frontier;
};

// For a stream that is not capturing.
void record_event(Event& event, Stream& stream);

}  // namespace cuferry::runtime
