// cuferry targets: each target, whether it is usable here, and how far it is verified.
#include "driver/commands/commands.hpp"
#include "driver/commands/json_output.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"

namespace cuferry::driver {
namespace {

struct Report {
  std::string name;
  std::string description;
  bool usable = false;
  std::string reason;
  Words devices;
  std::string verified;
};

void to_json(nlohmann::json& json, const Report& report) {
  json = {{"name", report.name},     {"description", report.description}, {"usable", report.usable},
          {"reason", report.reason}, {"devices", report.devices},         {"verified", report.verified}};
}

Report examine(const Home& home, const Catalog& catalog, const std::string& name) {
  Report report{.name = name};
  try {
    const Toolchain toolchain = Toolchain::load(catalog, name);
    report.description = toolchain.notes.description;
    report.verified = toolchain.notes.verified;
    FlagMap::load(catalog, toolchain.flag_map);
    const Variables variables = placeholder_values(home, describe_toolkit(home, toolchain), toolchain);
    report.reason = "compiles with " + find_compiler(toolchain, variables);
    report.usable = true;
    for (const Device& device : find_devices(toolchain, variables)) report.devices.push_back(device.description);
    if (!hardware_is_present(toolchain)) report.reason += "; its hardware is not here, so programs must run elsewhere";
  } catch (const Error& error) {
    report.reason = error.what();
  }
  return report;
}

}  // namespace

int targets_command(const Home& home, Words words) {
  const bool as_json = take_json_flag(words);
  if (!words.empty()) throw Error("usage: cuferry targets [--json]");
  const Catalog catalog = home.catalog(Catalog::user_folders());
  std::vector<Report> reports;
  for (const std::string& name : catalog.names("toolchains")) reports.push_back(examine(home, catalog, name));
  if (as_json) {
    print_json({{"version", 1}, {"targets", reports}});
    return 0;
  }
  for (const Report& report : reports) {
    print(report.name + ": " + report.description + "\n  " + (report.usable ? "usable:   " : "unusable: ") +
          report.reason + "\n  devices:  " + (report.devices.empty() ? "none found" : join(report.devices, "; ")) +
          "\n  verified: " + report.verified + "\n");
  }
  return 0;
}

}  // namespace cuferry::driver
