// Reads the two settings that choose the devices.
#include "runtime/cpu/devices.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "runtime/cpu/execution/processor.hpp"
#include "runtime/platform/error.hpp"

namespace cuferry::runtime {
namespace {

std::optional<int> number_below(int limit, std::string_view text) {
  int number = -1;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return end == text.end() && number >= 0 && number < limit ? std::optional(number) : std::nullopt;
}

// An entry is an index, or the start of one device's UUID as nvidia-smi prints it.
std::optional<int> device_named(std::string entry, int installed) {
  std::erase(entry, ' ');
  if (!entry.starts_with("GPU-")) return number_below(installed, entry);
  std::erase(entry, '-');
  std::vector<int> matches;
  for (int index = 0; index < installed; ++index) {
    std::string text = "GPU";
    for (const unsigned char byte : host_device_uuid(index))
      text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    if (text.starts_with(entry)) matches.push_back(index);
  }
  return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

// As in CUDA, the list ends before its first bad entry.
std::vector<int> devices_listed(std::string_view list, int installed) {
  std::vector<int> listed;
  for (std::size_t at = 0; at < list.size();) {
    const std::string_view entry = list.substr(at, list.find(',', at) - at);
    const auto index = device_named(std::string(entry), installed);
    if (!index) break;
    require(!std::ranges::count(listed, *index), cudaErrorInvalidDevice);
    listed.push_back(*index);
    at += entry.size() + 1;
  }
  return listed;
}

HostDevices read_settings() {
  const char* count = std::getenv("CUFERRY_CPU_DEVICES");
  // Without the setting, a list of devices was written for some machine's GPUs.
  if (!count || !*count) return {1, {0}};
  HostDevices devices{number_below(most_host_devices + 1, count).value_or(0)};
  if (devices.installed == 0) {
    fail(cudaErrorInitializationError, std::string("CUFERRY_CPU_DEVICES is '") + count +
                                           "', and must be a number from 1 to " + std::to_string(most_host_devices));
  }
  devices.visible.resize(devices.installed);
  std::iota(devices.visible.begin(), devices.visible.end(), 0);
  if (const char* list = std::getenv("CUDA_VISIBLE_DEVICES")) devices.visible = devices_listed(list, devices.installed);
  require(!devices.visible.empty(), cudaErrorNoDevice);
  return devices;
}

}  // namespace

const HostDevices& host_devices() {
  static cudaError_t failure = cudaSuccess;
  static const HostDevices* const devices = []() -> const HostDevices* {
    try {
      return new HostDevices(read_settings());
    } catch (const Error& error) {
      failure = error.code;
      return nullptr;
    }
  }();
  require(devices != nullptr, failure);
  return *devices;
}

std::string host_device_name() { return "cuferry CPU (" + cpu::processor_name() + ")"; }

std::string host_device_uuid(int index) {
  std::string uuid = host_device_name();
  uuid.resize(sizeof(cudaUUID_t));
  uuid.front() = static_cast<char>(uuid.front() + index);
  return uuid;
}

}  // namespace cuferry::runtime
