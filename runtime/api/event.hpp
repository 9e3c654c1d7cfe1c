// Events: the latest point at which each was recorded, in a queue or in a capture.
#pragma once

#include "runtime/api/stream.hpp"

namespace cuferry::runtime {

class SharedEvent;

struct Event final : Resource {
  using Handle = cudaEvent_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  bool timed() const { return !(flags & cudaEventDisableTiming); }

  unsigned flags = 0;
  std::shared_ptr<const Marker> marker;  // null until it is recorded
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> frontier;
  std::shared_ptr<SharedEvent> shared;  // once another process may know it; it then stands in for `marker`
};

// For a stream that is not capturing.
void record_event(Event& event, Stream& stream);
void await_event(const Event& event, Stream& stream);

}  // namespace cuferry::runtime
