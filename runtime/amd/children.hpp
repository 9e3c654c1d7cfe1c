// Runs a kernel that calls the device runtime, and the work that it asks for.
#pragma once

#include "runtime/amd/session.hpp"

namespace cuferry::runtime {

// Returns when all of that work is in the queue, which takes waiting for each grid that may ask for more.
void submit_with_children(Launch parent, GpuSession& session, Queue& queue);

}  // namespace cuferry::runtime
