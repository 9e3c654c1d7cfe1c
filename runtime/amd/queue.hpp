// Queues over HIP's streams.
#pragma once

#include "runtime/amd/session.hpp"

namespace cuferry::runtime {

std::shared_ptr<Queue> make_gpu_queue(std::shared_ptr<GpuSession> session, bool urgent);

}  // namespace cuferry::runtime
