// The one device of the `cpu` targets.
#include "runtime/include/cuda_runtime_api.h"
#include "runtime/include/nvml.h"
#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/nvml/devices.hpp"

namespace cuferry::libraries::nvml {

int count_devices() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::string name_of(int device) {
  cudaDeviceProp properties;
  require(cudaGetDeviceProperties(&properties, device) == cudaSuccess, NVML_ERROR_UNKNOWN);
  return properties.name;
}

void measure_memory(int /*device*/, std::size_t& free, std::size_t& total) {
  require(cudaMemGetInfo(&free, &total) == cudaSuccess, NVML_ERROR_UNKNOWN);
}

}  // namespace cuferry::libraries::nvml
