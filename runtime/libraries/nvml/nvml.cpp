// NVML's entry points. A device's handle is its index plus one.
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <cuda_runtime_api.h>
#include <nvml.h>
#include <sched.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "abi/driver_series.hpp"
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

std::string uuid_text(int device) {
  std::string text = "GPU";
  int place = 0;
  for (const unsigned char byte : nvml::uuid_of(device)) {
    if (place == 0 || (place >= 4 && place <= 10 && place % 2 == 0)) text += '-';
    for (const int digit : {byte / 16, byte % 16}) text += "0123456789abcdef"[digit];
    ++place;
  }
  return text;
}

cpu_set_t ideal_processors(int device) {
  cpu_set_t set{};
  const std::string list = nvml::processors_near(device);
  if (list.empty()) require(sched_getaffinity(getpid(), sizeof set, &set) == 0, NVML_ERROR_UNKNOWN);
  for (const char* range = list.c_str(); *range;) {
    char* end = nullptr;
    const long first = std::strtol(range, &end, 10), last = *end == '-' ? std::strtol(end + 1, &end, 10) : first;
    for (long processor = first; processor <= last; ++processor) CPU_SET(processor, &set);
    range = end + (*end != 0);
  }
  return set;
}

void copy_text(const std::string& text, char* buffer, unsigned length) {
  require(text.size() < length, NVML_ERROR_INSUFFICIENT_SIZE);
  std::memcpy(buffer, text.c_str(), text.size() + 1);
}

static_assert(CUDART_VERSION == 12080, "the driver's series goes with the version of CUDA");

void bind_thread(const cpu_set_t& set) { require(sched_setaffinity(0, sizeof set, &set) == 0, NVML_ERROR_UNKNOWN); }

}  // namespace

nvmlReturn_t nvmlInit_v2() {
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

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned* count) {
  return entry(count, [&] { *count = nvml::count_devices(); });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* device) {
  return entry(device, [&] { *device = handle_of(index_of(handle_of(index))); });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* address, nvmlDevice_t* device) {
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
    copy_text(whole, name, length);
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

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) {
  return entry(version, [&] { *version = CUDART_VERSION; });
}

nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned length) {
  return entry(version, [&] { copy_text(cuferry::driver_series, version, length); });
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char* version, unsigned length) {
  return entry(version,
               [&] { copy_text(std::to_string(NVML_API_VERSION) + "." + cuferry::driver_series, version, length); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned length) {
  return entry(uuid, [&] { copy_text(uuid_text(index_of(device)), uuid, length); });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  return entry(device, [&] {
    require(uuid != nullptr, NVML_ERROR_INVALID_ARGUMENT);
    int index = 0;
    while (index < nvml::count_devices() && strcasecmp(uuid_text(index).c_str(), uuid) != 0) ++index;
    require(index < nvml::count_devices(), NVML_ERROR_NOT_FOUND);
    *device = handle_of(index);
  });
}

// The runtime does not know the numbers of the vendor and the model, so they are 0.
nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  return entry(pci, [&] {
    const std::string address = nvml::bus_of(index_of(device));
    const auto number_at = [&](std::size_t place) { return unsigned(std::strtoul(&address.at(place), nullptr, 16)); };
    *pci = {
        .domain = number_at(0), .bus = number_at(address.find(':') + 1), .device = number_at(address.rfind(':') + 1)};
    std::snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(pci));
    address.copy(pci->busIdLegacy, sizeof pci->busIdLegacy - 1);
  });
}

// The structure of the earlier versions has no room for the long address.
nvmlReturn_t nvmlDeviceGetPciInfo_v2(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  nvmlPciInfo_t whole{};
  const nvmlReturn_t status = nvmlDeviceGetPciInfo_v3(device, pci ? &whole : nullptr);
  if (pci && status == NVML_SUCCESS) std::memcpy(pci, &whole, offsetof(nvmlPciInfo_t, busId));
  return status;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  return entry(memory, [&] {
    require(memory->version == nvmlMemory_v2, NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
    std::size_t free = 0, total = 0;
    nvml::measure_memory(index_of(device), free, total);
    *memory = {.version = memory->version, .total = total, .reserved = 0, .free = free, .used = total - free};
  });
}

#ifdef CUFERRY_BACKEND_CPU
nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  return entry(major, [&] {
    require(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, index_of(device)) == cudaSuccess &&
                cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, index_of(device)) == cudaSuccess,
            NVML_ERROR_INVALID_ARGUMENT);
  });
}
#endif

nvmlReturn_t nvmlDeviceGetCpuAffinity(nvmlDevice_t device, unsigned count, unsigned long* words) {
  return entry(words, [&] {
    require(count > 0, NVML_ERROR_INVALID_ARGUMENT);
    const cpu_set_t set = ideal_processors(index_of(device));
    std::fill_n(words, count, 0);
    std::memcpy(words, &set, std::min(sizeof set, count * sizeof *words));
  });
}

nvmlReturn_t nvmlDeviceSetCpuAffinity(nvmlDevice_t device) {
  return entry(device, [&] { bind_thread(ideal_processors(index_of(device))); });
}

nvmlReturn_t nvmlDeviceClearCpuAffinity(nvmlDevice_t device) {
  return entry(device, [&] {
    index_of(device);
    cpu_set_t all;
    std::memset(&all, UCHAR_MAX, sizeof all);
    bind_thread(all);
  });
}

// Other versions, whose differences concern NVIDIA's driver alone.
nvmlReturn_t nvmlInit() { return nvmlInit_v2(); }
nvmlReturn_t nvmlInitWithFlags(unsigned /*flags*/) { return nvmlInit_v2(); }
nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int* version) { return nvmlSystemGetCudaDriverVersion(version); }
nvmlReturn_t nvmlDeviceGetCount(unsigned* count) { return nvmlDeviceGetCount_v2(count); }
nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  return nvmlDeviceGetHandleByIndex_v2(index, device);
}
nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* address, nvmlDevice_t* device) {
  return nvmlDeviceGetHandleByPciBusId_v2(address, device);
}
nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  return nvmlDeviceGetPciInfo_v2(device, pci);
}
