// For the `cpu` targets: a library's work as a step in a stream.
#pragma once

#include <functional>

#include <driver_types.h>

namespace cuferry::libraries {

// Runs `work` after all that is in the stream, on another thread. If the stream is being captured, it runs at each
// launch of the graph instead. So it must own copies of its host arguments, and must not call CUDA. No status can
// report what it throws, so that ends the process with a message.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

// Waits for the stream and runs `work` on this thread, for results that the caller needs. It fails during a capture.
cudaError_t run_after(cudaStream_t stream, const std::function<void()>& work);

}  // namespace cuferry::libraries
