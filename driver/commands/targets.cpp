// cuferry targets: each target, whether it is usable here, and how far it is verified.
#include <algorithm>
#include <array>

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
  bool has_hardware = false;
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
    report.has_hardware = hardware_is_present(toolchain);
    if (!report.has_hardware) report.reason += "; its hardware is not here, so programs must run elsewhere";
  } catch (const Error& error) {
    report.reason = error.what();
  }
  return report;
}

/// Reasons and notes start with their gist.
std::string gist(const std::string& text) {
  constexpr std::size_t longest = 36;
  const std::string first = text.substr(0, std::min(text.find(". "), text.find(';')));
  return first.size() <= longest ? first : first.substr(0, first.rfind(' ', longest - 3)) + "...";
}

std::string usability(const Report& report) {
  if (!report.usable) return "no: " + gist(report.reason);
  if (!report.has_hardware) return "builds, for another machine";
  if (report.devices.empty()) return "yes";
  const std::size_t others = report.devices.size() - 1;
  return "yes: " + gist(report.devices.front()) + (others ? ", and " + std::to_string(others) + " more" : "");
}

void print_table(const std::vector<Report>& reports) {
  std::vector<std::array<std::string, 3>> rows{{"TARGET", "USABLE HERE", "VERIFIED"}};
  for (const Report& report : reports) rows.push_back({report.name, usability(report), gist(report.verified)});
  for (const std::size_t column : {0, 1}) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, row[column].size());
    for (auto& row : rows) row[column].resize(width + 2, ' ');
  }
  for (const auto& [name, usable, verified] : rows) print((name + usable).append(verified) + "\n");
  print("\n`cuferry targets NAME` gives the details of one, and says what to do.\n");
}

void print_details(const Report& report) {
  print(report.name + ": " + report.description + "\n  " + (report.usable ? "usable:   " : "unusable: ") +
        report.reason + "\n  devices:  " + (report.devices.empty() ? "none found" : join(report.devices, "; ")) +
        "\n  verified: " + report.verified + "\n");
}

}  // namespace

int targets_command(const Home& home, Words words) {
  const bool as_json = take_json_flag(words);
  const Catalog catalog = home.catalog(Catalog::user_folders());
  const Words all = catalog.names("toolchains");
  std::vector<Report> reports;
  for (const std::string& name : words.empty() ? all : words) {
    if (name.starts_with('-')) throw Error("usage: cuferry targets [--json] [TARGET...]");
    if (!contains(all, name)) throw Error("Unknown target '" + name + "'" + suggestion(name, all));
    reports.push_back(examine(home, catalog, name));
  }
  if (as_json) {
    print_json({{"version", 1}, {"targets", reports}});
  } else if (words.empty()) {
    print_table(reports);
  } else {
    std::ranges::for_each(reports, print_details);
  }
  return 0;
}

}  // namespace cuferry::driver
