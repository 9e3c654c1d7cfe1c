// Error codes as the driver API reports them.
#pragma once

#include "runtime/api/functions.hpp"

namespace cuferry::runtime {

// A code that only the runtime API has becomes CUDA_ERROR_INVALID_VALUE.
CUresult driver_code(cudaError_t code);

}  // namespace cuferry::runtime
