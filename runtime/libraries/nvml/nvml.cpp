// NVML's entry points. A device's handle is its index plus one.
#include "runtime/include/nvml.h"

#include <atomic>
#include <cstdint>
#include <cstring>

#include "runtime/libraries/common/status.hpp"
#include "runtime/libraries/nvml/devices.hpp"

using namespace cuferry::libraries;

namespace {

std::atomic<int> users;

template <class Result, class Body>
nvmlReturn_t entry(const Result* result, const Body& body) {
  if (users == 0) return NVML_ERROR_UNINITIALIZED;
  return result ? guarded(NVML_ERROR_UNKNOWN, body) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlDevice_t handle_of(std::uintptr_t index) { return reinterpret_cast<nvmlDevice_t>(index + 1); }

int index_of(nvmlDevice_t device) {
  const auto index = reinterpret_cast<std::uintptr_t>(device) - 1;
  require(index < static_cast<unsigned>(nvml::count_devices()), NVML_ERROR_INVALID_ARGUMENT);
  return static_cast<int>(index);
}

nvmlReturn_t unsupported(nvmlDevice_t device, const void* result) {
  return entry(result, [&] {
    index_of(device);
    refuse(NVML_ERROR_NOT_SUPPORTED);
  });
}

}  // namespace

nvmlReturn_t nvmlInit() {
  return guarded(NVML_ERROR_UNKNOWN, [] {
    nvml::count_devices();
    ++users;
  });
}

nvmlReturn_t nvmlShutdown() {
  for (int count = users; count > 0;) {
    if (users.compare_exchange_weak(count, count - 1)) return NVML_SUCCESS;
  }
  return NVML_ERROR_UNINITIALIZED;
}

const char* nvmlErrorString(nvmlReturn_t result) {
  constexpr const char* texts[] = {"Success",
                                   "Uninitialized",
                                   "Invalid Argument",
                                   "Not Supported",
                                   "Insufficient Permissions",
                                   "Already Initialized",
                                   "Not Found",
                                   "Insufficient Size",
                                   "Insufficient External Power",
                                   "Driver Not Loaded"};
  return static_cast<unsigned>(result) < std::size(texts) ? texts[result] : "Unknown Error";
}

nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  return entry(count, [&] { *count = nvml::count_devices(); });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  return entry(device, [&] { *device = handle_of(index_of(handle_of(index))); });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* address, nvmlDevice_t* device) {
  return entry(device, [&] {
    require(address != nullptr, NVML_ERROR_INVALID_ARGUMENT);
    const int index = nvml::find_by_bus(address);
    require(index >= 0, NVML_ERROR_NOT_FOUND);
    *device = handle_of(index);
  });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  return entry(index, [&] { *index = index_of(device); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned length) {
  return entry(name, [&] {
    std::string whole = nvml::name_of(index_of(device));
    // Programs count on NVML's two sizes of buffer, and a processor's name may be longer.
    if (length >= NVML_DEVICE_NAME_BUFFER_SIZE) whole = whole.substr(0, length - 1);
    require(whole.size() < length, NVML_ERROR_INSUFFICIENT_SIZE);
    std::memcpy(name, whole.c_str(), whole.size() + 1);
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  return entry(memory, [&] {
    std::size_t free = 0, total = 0;
    nvml::measure_memory(index_of(device), free, total);
    *memory = {total, free, total - free};
  });
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  return entry(megahertz, [&] {
    require(static_cast<unsigned>(type) <= NVML_CLOCK_MEM, NVML_ERROR_NOT_SUPPORTED);
    *megahertz = nvml::clock_in_kilohertz(index_of(device), type == NVML_CLOCK_MEM) / 1000;
  });
}

// The runtime knows only the nominal rate.
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  return nvmlDeviceGetMaxClockInfo(device, type, megahertz);
}

nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned) {
  return entry(version, [] { refuse(NVML_ERROR_NOT_SUPPORTED); });
}
nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned) { return unsupported(device, uuid); }
nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long* reasons) {
  return unsupported(device, reasons);
}
nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  return unsupported(device, milliwatts);
}
nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return unsupported(device, milliwatts);
}
nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long* millijoules) {
  return unsupported(device, millijoules);
}
nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t, unsigned* celsius) {
  return unsupported(device, celsius);
}
nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t, unsigned* celsius) {
  return unsupported(device, celsius);
}
nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* percent) { return unsupported(device, percent); }
nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* rates) {
  return unsupported(device, rates);
}
nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t, unsigned long long, nvmlValueType_t*,
                                  unsigned* count, nvmlSample_t*) {
  return unsupported(device, count);
}
