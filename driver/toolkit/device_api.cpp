#include "driver/toolkit/device_api.hpp"

#include <dlfcn.h>

#include <array>
#include <cctype>

#include "driver/support/error.hpp"

namespace cuferry::driver {

template <class... Arguments>
bool DeviceApi::call(const std::string& name, Arguments... arguments) const {
  void* function = dlsym(library_, (prefix_ + name + "_v2").c_str());
  if (!function) function = dlsym(library_, (prefix_ + name).c_str());
  return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

DeviceApi::DeviceApi(const Toolkit& toolkit, const Toolchain::Devices& devices) : prefix_(devices.prefix) {
  const std::string file = "lib" + devices.library + ".so";
  std::string failure = "the toolkit has no " + file;
  // The name without a version may be a linker script.
  for (const fs::path& path : folder_entries(toolkit.root / "lib64")) {
    if (library_ || !path.filename().string().starts_with(file)) continue;
    library_ = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (!library_) failure = dlerror();
  }
  if (!library_) throw Error("The runtime of target " + toolkit.target + " could not be loaded: " + failure);
  if (!call("Init", 0U) || !(call("DeviceGetCount", &count_) || call("GetDeviceCount", &count_))) count_ = 0;
}

std::string DeviceApi::name(int device) const {
  std::array<char, 256> text{};
  return call("DeviceGetName", text.data(), int{text.size() - 1}, device) ? text.data() : "";
}

std::string DeviceApi::uuid(int device) const {
  std::array<unsigned char, 16> bytes{};
  if (!call("DeviceGetUuid", bytes.data(), device) || bytes == decltype(bytes){}) return "";
  std::string text = "GPU";
  for (int index = 0; const unsigned char byte : bytes) {
    if (contains(std::array{0, 4, 6, 8, 10}, index++)) text += '-';
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text;
}

std::string DeviceApi::bus_address(int device) const {
  std::array<char, 32> text{};
  if (!call("DeviceGetPCIBusId", text.data(), int{text.size() - 1}, device)) return "";
  std::string address = text.data();
  for (char& c : address) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return std::string(8 - std::min<std::size_t>(address.find(':'), 8), '0') + address;
}

std::optional<std::size_t> DeviceApi::total_memory(int device) const {
  std::size_t bytes = 0;
  return call("DeviceTotalMem", &bytes, device) ? std::optional(bytes) : std::nullopt;
}

std::optional<DeviceApi::Memory> DeviceApi::memory(int device) const {
  void* context = nullptr;
  const bool is_current =
      call("SetDevice", device) || (call("DevicePrimaryCtxRetain", &context, device) && call("CtxSetCurrent", context));
  Memory amounts;
  return is_current && call("MemGetInfo", &amounts.free, &amounts.total) ? std::optional(amounts) : std::nullopt;
}

std::optional<int> DeviceApi::clock_in_kilohertz(int device, bool of_memory) const {
  // CUdevice_attribute. Under another prefix, attributes have other numbers.
  constexpr int clock_rate = 13;
  constexpr int memory_clock_rate = 36;
  int clock = 0;
  const bool is_known =
      prefix_ == "cu" && call("DeviceGetAttribute", &clock, of_memory ? memory_clock_rate : clock_rate, device);
  return is_known ? std::optional(clock) : std::nullopt;
}

}  // namespace cuferry::driver
