// Programs print a driver's version or compare it with a minimum, so NVML and nvidia-smi give the series that came with
// CUDA 12.8.
#pragma once

namespace cuferry {

inline constexpr const char* driver_series = "570.0";

}  // namespace cuferry
