// The devices that the processor is presented as: one, or as many as CUFERRY_CPU_DEVICES says.
#pragma once

#include <string>
#include <vector>

namespace cuferry::runtime {

inline constexpr int most_host_devices = 64;

struct HostDevices {
  int installed = 1;
  std::vector<int> visible;  // the index of each ordinal's device; never empty
};

// Throws, and says why once, if a setting is bad or hides every device.
const HostDevices& host_devices();

std::string host_device_name();
std::string host_device_uuid(int index);

}  // namespace cuferry::runtime
