// What the target's own runtime says of its devices, asked through CUDA's driver API or a vendor's copy of it.
#pragma once

#include "driver/config/toolkit.hpp"

namespace cuferry::driver {

/// Each answer is empty where the runtime has none.
class DeviceApi {
 public:
  struct Memory {
    std::size_t free = 0;
    std::size_t total = 0;
  };

  /// Throws if the library cannot be loaded.
  DeviceApi(const Toolkit& toolkit, const Toolchain::Devices& devices);

  int count() const { return count_; }
  std::string name(int device) const;
  /// As NVML writes it: GPU-, and 32 hexadecimal digits in five groups.
  std::string uuid(int device) const;
  /// With a domain of eight digits, as in 00000000:3B:00.0.
  std::string bus_address(int device) const;
  std::optional<std::size_t> total_memory(int device) const;
  /// This one makes a context on the device.
  std::optional<Memory> memory(int device) const;
  std::optional<int> clock_in_kilohertz(int device, bool of_memory) const;

 private:
  /// Whether the library has the function, and it succeeded. `name` lacks the prefix.
  template <class... Arguments>
  bool call(const std::string& name, Arguments... arguments) const;

  std::string prefix_;
  void* library_ = nullptr;
  int count_ = 0;
};

}  // namespace cuferry::driver
