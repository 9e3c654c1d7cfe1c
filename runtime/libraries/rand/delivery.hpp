// How numbers that the host computes get into the device's memory. Each back end has its own way.
#pragma once

#include <functional>

#include <driver_types.h>

namespace cuferry::libraries::rand {

/// As a step in `stream`, has `write` produce the `bytes` that belong at `output`. Returns whether that was arranged.
bool deliver(cudaStream_t stream, void* output, std::size_t bytes, const std::function<void(void*)>& write);

}  // namespace cuferry::libraries::rand
