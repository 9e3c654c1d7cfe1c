// Runs a kernel, and serves the calls that it makes to the runtime.
#pragma once

#include "abi/cpu_module.h"
#include "runtime/cpu/session.hpp"

namespace cuferry::runtime {

// Returns when the grid and all that it launched have ended. A fault is left in the session.
void run_grid_and_children(HostSession& session, const cpu::Kernel& kernel, const Geometry& geometry,
                           const void* parameters);

}  // namespace cuferry::runtime
