// The devices that HIP's runtime shows.
#include <nvml.h>
#include <fstream>
#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/nvml/devices.hpp"

namespace cuferry::libraries::nvml {
namespace {

template <class... Arguments>
bool call_hip(const char* name, Arguments... arguments) {
  static const HipLibrary hip("amdhip64", "NVML");
  auto* function = hip.find<int(Arguments...)>(name);
  require(function != nullptr, NVML_ERROR_DRIVER_NOT_LOADED);
  return function(arguments...) == 0;
}

}  // namespace

int count_devices() {
  int count = 0;
  return call_hip("hipGetDeviceCount", &count) ? count : 0;
}

std::string name_of(int device) {
  char name[256] = {};
  require(call_hip("hipDeviceGetName", +name, int{sizeof name - 1}, device), NVML_ERROR_UNKNOWN);
  return name;
}

std::array<unsigned char, 16> uuid_of(int device) {
  std::array<unsigned char, 16> uuid{};
  require(call_hip("hipDeviceGetUuid", uuid.data(), device), NVML_ERROR_NOT_SUPPORTED);
  return uuid;
}

std::string bus_of(int device) {
  char address[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE] = {};
  require(call_hip("hipDeviceGetPCIBusId", +address, int{sizeof address - 1}, device), NVML_ERROR_UNKNOWN);
  return address;
}

// HIP writes an address as Linux does, in lower case.
std::string processors_near(int device) {
  std::string list;
  std::ifstream("/sys/bus/pci/devices/" + bus_of(device) + "/local_cpulist") >> list;
  return list;
}

int find_by_bus(const char* address) {
  int device = 0;
  return call_hip("hipDeviceGetByPCIBusId", &device, address) ? device : -1;
}

int clock_in_kilohertz(int device, bool of_memory) {
  // hipDeviceAttribute_t, as numbered since ROCm 5.
  constexpr int clock_rate = 5, memory_clock_rate = 60;
  int clock = 0;
  require(call_hip("hipDeviceGetAttribute", &clock, of_memory ? memory_clock_rate : clock_rate, device),
          NVML_ERROR_NOT_SUPPORTED);
  return clock;
}

void measure_memory(int device, std::size_t& free, std::size_t& total) {
  int current = 0;
  require(call_hip("hipGetDevice", &current) && call_hip("hipSetDevice", device), NVML_ERROR_UNKNOWN);
  const bool measured = call_hip("hipMemGetInfo", &free, &total);
  require(call_hip("hipSetDevice", current) && measured, NVML_ERROR_UNKNOWN);
}

}  // namespace cuferry::libraries::nvml
