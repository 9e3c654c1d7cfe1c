// The devices of the `cpu` targets.
#include <cuda_runtime_api.h>
#include <nvml.h>
#include <bit>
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

std::array<unsigned char, 16> uuid_of(int device) {
  cudaDeviceProp properties;
  require(cudaGetDeviceProperties(&properties, device) == cudaSuccess, NVML_ERROR_UNKNOWN);
  return std::bit_cast<std::array<unsigned char, 16>>(properties.uuid);
}

std::string bus_of(int device) {
  char address[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE] = {};
  require(cudaDeviceGetPCIBusId(address, sizeof address, device) == cudaSuccess, NVML_ERROR_UNKNOWN);
  return address;
}

std::string processors_near(int /*device*/) { return ""; }

int find_by_bus(const char* address) {
  int device = 0;
  return cudaDeviceGetByPCIBusId(&device, address) == cudaSuccess ? device : -1;
}

int clock_in_kilohertz(int device, bool of_memory) {
  int clock = 0;
  const auto attribute = of_memory ? cudaDevAttrMemoryClockRate : cudaDevAttrClockRate;
  require(cudaDeviceGetAttribute(&clock, attribute, device) == cudaSuccess, NVML_ERROR_NOT_SUPPORTED);
  return clock;
}

void measure_memory(int device, std::size_t& free, std::size_t& total) {
  int current = 0;
  // Setting the device replaces a context of the program's own, so that is done only where it must be.
  const auto choose = [&](int chosen) { return device == current || cudaSetDevice(chosen) == cudaSuccess; };
  require(cudaGetDevice(&current) == cudaSuccess && choose(device), NVML_ERROR_UNKNOWN);
  const bool measured = cudaMemGetInfo(&free, &total) == cudaSuccess;
  require(choose(current) && measured, NVML_ERROR_UNKNOWN);
}

}  // namespace cuferry::libraries::nvml
