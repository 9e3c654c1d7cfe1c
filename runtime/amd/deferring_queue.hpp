// A queue that takes kernels which launch kernels, over one that knows nothing of them.
#pragma once

#include "runtime/amd/session.hpp"

namespace cuferry::runtime {

std::shared_ptr<Queue> make_deferring_queue(std::shared_ptr<GpuSession> session, std::shared_ptr<Queue> direct);

// The direct queue's own marker for one that has been reached. Null if a fault kept that from being made.
const Marker* direct_marker(const Marker& marker);

}  // namespace cuferry::runtime
