// The fields of nvidia-smi --query-gpu, and their values for a device.
#pragma once

#include "driver/toolkit/device_api.hpp"

namespace cuferry::driver::smi {

struct Subject {
  /// Null where only the compute capability is asked for, which the target fixes.
  const DeviceApi* api;
  int index;
  int capability;
};

struct Field {
  /// With spaces between them. A header has the first.
  std::string_view names;
  std::string_view unit;
  /// Null, or gives nothing, for what is not known.
  std::string (*read)(const Subject&) = nullptr;

  std::string name() const { return split(names, ' ').front(); }
  std::string value(const Subject& subject, bool with_unit, const std::string& unknown) const;
};

/// Nothing for a name that NVIDIA's tool refuses too.
std::optional<Field> find_field(std::string_view name);
/// The names of each field, a line each.
std::string field_list();

}  // namespace cuferry::driver::smi
