// cuferry options: what each target does with each of nvcc's options, as the Markdown of docs/reference/options.md.
#include "driver/commands/commands.hpp"
#include "driver/config/flag_map.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

struct Target {
  std::string name;
  FlagMap map;
};

std::string as_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) cell.append(c == '|' || c == '<' || c == '*' ? "\\" : "") += c;
  return cell;
}

/// "without effect on a, b" or "refused on all but c", for the targets where the option has this outcome.
std::string outcome(const std::vector<Target>& targets, const Option& option, const std::string& value,
                    Mapping::Kind kind) {
  Words with;
  Words without;
  for (const Target& target : targets)
    (target.map.mapping(option, value).kind == kind ? with : without).push_back(target.name);
  if (with.empty()) return "";
  if (without.empty()) return "all";
  return with.size() <= without.size() ? join(with, ", ") : "all but " + join(without, ", ");
}

std::string outcomes(const std::vector<Target>& targets, const Option& option, const std::string& value) {
  return outcome(targets, option, value, Mapping::Kind::harmless) + " | " +
         outcome(targets, option, value, Mapping::Kind::refused) + " |\n";
}

std::string page_rows(const std::vector<Target>& targets, const Option& option) {
  const std::string name = "| `--" + std::string(option.name);
  const std::string usual = outcomes(targets, option, "");
  std::string rows = name + "`, `-" + std::string(option.short_name) + "` | " + as_cell(option.help) + " | " + usual;
  const bool has_choices = option.value == Value::choice || option.value == Value::choices;
  for (const std::string& value : has_choices ? split(option.detail, '|') : Words{}) {
    const std::string special = outcomes(targets, option, value);
    if (special != usual) rows.append(name).append("=").append(value).append("` | | ").append(special);
  }
  return rows;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): every command has this signature.
int options_command(const Home& home, Words words) {
  if (!words.empty()) throw Error("usage: cuferry options");
  const Catalog catalog = home.catalog(Catalog::user_folders());
  std::vector<Target> targets;
  for (const std::string& name : catalog.names("toolchains")) {
    targets.push_back({name, FlagMap::load(catalog, Toolchain::load(catalog, name).flag_map)});
  }
  std::string page =
      "# Options\n\n"
      "`cuferry options` prints this page from the table of options and the flag maps. An option is translated on "
      "every\n"
      "target that its row does not name. `cuferry explain OPTION` gives the flags that it becomes, or the reason.\n\n"
      "| option | meaning | needs no flag on | refused on |\n|---|---|---|---|\n";
  for (const Option& option : option_table) page += page_rows(targets, option);
  print(page);
  return 0;
}

}  // namespace cuferry::driver
