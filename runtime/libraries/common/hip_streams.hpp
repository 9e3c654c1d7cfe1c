// For the targets over HIP: the HIP stream behind one of CUDA's.
#pragma once

#include <functional>

#include <driver_types.h>

struct ihipStream_t;

namespace cuferry::libraries {

// Calls `submit` with the HIP stream into which it is to put its work. That is before this returns, on this thread,
// unless `amd` is capturing the stream: it is then called at each launch of the graph. So it must own copies of its
// host arguments, and must not call CUDA. What it throws reaches the caller; in a graph, that ends the process.
cudaError_t submit_to_hip(cudaStream_t stream, std::function<void(ihipStream_t*)> submit);

}  // namespace cuferry::libraries
