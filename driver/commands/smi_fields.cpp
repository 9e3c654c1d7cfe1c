#include "driver/commands/smi_fields.hpp"

#include <array>
#include <chrono>
#include <ctime>

#include "abi/driver_series.hpp"

namespace cuferry::driver::smi {
namespace {

std::string timestamp(const Subject& /*subject*/) {
  const auto now = std::chrono::system_clock::now();
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y/%m/%d %H:%M:%S.", std::localtime(&seconds));
  return text.data() + std::to_string(1000 + now.time_since_epoch() / std::chrono::milliseconds(1) % 1000).substr(1);
}

std::string mebibytes(std::size_t bytes) { return std::to_string(bytes >> 20); }

std::string total_memory(const Subject& subject) {
  const auto bytes = subject.api->total_memory(subject.index);
  return bytes ? mebibytes(*bytes) : "";
}

template <bool is_free>
std::string share_of_memory(const Subject& subject) {
  const auto memory = subject.api->memory(subject.index);
  return memory ? mebibytes(is_free ? memory->free : memory->total - memory->free) : "";
}

/// The runtime knows only the nominal rate, which our NVML too gives for the present one.
template <bool of_memory>
std::string megahertz(const Subject& subject) {
  const auto clock = subject.api->clock_in_kilohertz(subject.index, of_memory);
  return clock ? std::to_string(*clock / 1000) : "";
}

/// Characters of the bus address, which nvidia-smi gives in hexadecimal.
template <std::size_t start, std::size_t length>
std::string part_of_address(const Subject& subject) {
  const std::string address = subject.api->bus_address(subject.index);
  return address.size() < start + length ? "" : "0x" + address.substr(start, length);
}

constexpr Field fields[] = {
    {"timestamp", "", timestamp},
    {"driver_version", "", [](const Subject&) { return std::string(driver_series); }},
    {"count", "", [](const Subject& s) { return std::to_string(s.api->count()); }},
    {"index", "", [](const Subject& s) { return std::to_string(s.index); }},
    {"name gpu_name", "", [](const Subject& s) { return s.api->name(s.index); }},
    {"uuid gpu_uuid", "", [](const Subject& s) { return s.api->uuid(s.index); }},
    {"compute_cap", "",
     [](const Subject& s) { return std::to_string(s.capability / 10) + "." + std::to_string(s.capability % 10); }},
    {"pci.bus_id gpu_bus_id", "", [](const Subject& s) { return s.api->bus_address(s.index); }},
    {"pci.domain", "", part_of_address<4, 4>},
    {"pci.bus", "", part_of_address<9, 2>},
    {"pci.device", "", part_of_address<12, 2>},
    {"memory.total", "MiB", total_memory},
    {"memory.used", "MiB", share_of_memory<false>},
    {"memory.free", "MiB", share_of_memory<true>},
    {"clocks.current.graphics clocks.gr", "MHz", megahertz<false>},
    {"clocks.current.sm clocks.sm", "MHz", megahertz<false>},
    {"clocks.current.memory clocks.mem", "MHz", megahertz<true>},
    {"clocks.max.graphics clocks.max.gr", "MHz", megahertz<false>},
    {"clocks.max.sm", "MHz", megahertz<false>},
    {"clocks.max.memory clocks.max.mem", "MHz", megahertz<true>},
    {"serial gpu_serial", ""},
    {"clocks.current.video clocks.video", "MHz"},
    {"clocks.applications.graphics clocks.applications.gr", "MHz"},
    {"clocks.applications.memory clocks.applications.mem", "MHz"},
    {"clocks.default_applications.graphics clocks.default_applications.gr", "MHz"},
    {"clocks.default_applications.memory clocks.default_applications.mem", "MHz"},
};

/// NVIDIA's other fields, which are never known, by their unit. Each name here is a field of its own.
constexpr Field unknown_fields[] = {
    {"vbios_version pstate compute_mode persistence_mode display_mode display_active display_attached "
     "addressing_mode pci.device_id pci.sub_device_id pcie.link.gen.current pcie.link.gen.gpucurrent pcie.link.gen.max "
     "pcie.link.gen.gpumax pcie.link.gen.hostmax pcie.link.width.current pcie.link.width.max accounting.mode "
     "accounting.buffer_size driver_model.current driver_model.pending inforom.img inforom.image inforom.oem "
     "inforom.ecc inforom.pwr inforom.power gom.current gom.pending ecc.mode.current ecc.mode.pending mig.mode.current "
     "mig.mode.pending gsp.mode.current gsp.mode.default temperature.gpu temperature.gpu.tlimit temperature.memory "
     "power.management encoder.stats.sessionCount encoder.stats.averageFps encoder.stats.averageLatency "
     "retired_pages.sbe retired_pages.dbe retired_pages.single_bit_ecc.count retired_pages.double_bit.count "
     "retired_pages.pending fabric.state fabric.status",
     ""},
    {"memory.reserved", "MiB"},
    {"fan.speed utilization.gpu utilization.memory utilization.encoder utilization.decoder utilization.jpeg "
     "utilization.ofa",
     "%"},
    {"power.draw power.draw.average power.draw.instant power.limit enforced.power.limit power.default_limit "
     "power.min_limit power.max_limit",
     "W"},
};

/// Adds each name that one word of each list makes, with dots between them.
void add_family(Words& names, const Words& lists) {
  Words made{""};
  for (const std::string& list : lists) {
    for (const std::string& start : std::exchange(made, {})) {
      for (const std::string& word : split(list, ' ')) made.push_back(start.empty() ? word : join({start, word}, "."));
    }
  }
  append(names, made);
}

const Words& unknown_families() {
  static const Words names = [] {
    Words all;
    add_family(all, {"clocks_event_reasons clocks_throttle_reasons",
                     "supported active gpu_idle applications_clocks_setting sw_power_cap hw_slowdown "
                     "hw_thermal_slowdown hw_power_brake_slowdown sw_thermal_slowdown sync_boost"});
    add_family(all, {"ecc.errors", "corrected uncorrected", "volatile aggregate",
                     "device_memory dram register_file l1_cache l2_cache texture_memory cbu sram total"});
    return all;
  }();
  return names;
}

}  // namespace

std::string Field::value(const Subject& subject, bool with_unit, const std::string& unknown) const {
  const std::string text = read ? read(subject) : "";
  if (text.empty()) return unknown;
  return with_unit && !unit.empty() ? text + " " + std::string(unit) : text;
}

std::optional<Field> find_field(std::string_view name) {
  for (const Field& field : fields) {
    if (contains(split(field.names, ' '), name)) return field;
  }
  for (const Field& group : unknown_fields) {
    if (contains(split(group.names, ' '), name))
      return Field{group.names.substr(group.names.find(name), name.size()), group.unit};
  }
  const auto member = std::ranges::find(unknown_families(), name);
  return member == unknown_families().end() ? std::nullopt : std::optional(Field{*member, ""});
}

std::string field_list() {
  Words lines;
  for (const Field& field : fields) lines.push_back("\"" + join(split(field.names, ' '), "\" or \"") + "\"");
  Words others = unknown_families();
  for (const Field& group : unknown_fields) append(others, split(group.names, ' '));
  for (const std::string& name : others) lines.push_back("\"" + name + "\"");
  return join(lines, "\n") + "\n";
}

}  // namespace cuferry::driver::smi
