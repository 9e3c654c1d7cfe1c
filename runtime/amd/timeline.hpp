// Puts work that the GPU has timed on the host's clock, for `cuferry profile`.
#pragma once

#include "runtime/amd/gpu.hpp"

namespace cuferry::runtime {

// One moment on both clocks.
struct Anchor {
  GpuEvent event;
  std::int64_t host_time = 0;
};

Anchor anchor_of(Gpu& gpu);

// The end of the result logs the command. Both events must have been reached by then.
std::shared_ptr<void> log_when_released(Command command, std::int64_t track, Anchor anchor, GpuEvent start,
                                        GpuEvent end);

}  // namespace cuferry::runtime
