// What a suspended lane asks of its wave's scheduler. Both schedule-lanes and the device library read this.
#pragma once

namespace cuferry::amd {

enum class LaneRequest : unsigned {
  none,     // It has been served, and runs.
  done,     // It has left the region.
  failed,   // It is about to trap, so the others need not go on.
  yield,    // It may be waiting for another thread.
  work_on,  // So may this one, but it gets from one address to the next.
  gather,   // It lets the lanes of its warp that are behind it catch up, unless they need it.

  // These take the operands of their primitives.
  shuffle,
  ballot,
  match,
  warp_sync,
  block_barrier,
  block_count,
  grid_sync,
  named_barrier,
  named_arrive,

  named_round,  // Its warp has arrived at a named barrier. Only the scheduler asks this.
};

// A set of requests is a mask of these.
template <class... Requests>
constexpr unsigned set_of(Requests... requests) {
  return ((1U << static_cast<unsigned>(requests)) | ...);
}

}  // namespace cuferry::amd
