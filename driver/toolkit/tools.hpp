// The programs beside nvcc that a toolkit for other hardware has in place of NVIDIA's.
#pragma once

namespace cuferry::driver {

/// Each is a copy of the launcher, and the command of that name.
inline constexpr const char* small_tools[] = {"bin2c", "nvidia-smi", "__nvcc_device_query"};

}  // namespace cuferry::driver
