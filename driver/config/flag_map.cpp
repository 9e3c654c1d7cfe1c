#include "driver/config/flag_map.hpp"

namespace cuferry::driver {
namespace {

void check_entry_key(const JsonNode& entry, const std::string& key) {
  const std::size_t equals = key.find('=');
  const std::string name = key.substr(0, equals);
  const Option* option = find_option(name);
  if (!option) {
    Words names;
    for (const Option& known : option_table) names.emplace_back(known.name);
    entry.fail("nvcc has no option with this long name" + suggestion(name, names));
  }
  if (equals == std::string::npos) return;
  const bool has_choices = option->value == Value::choice || option->value == Value::choices;
  if (option->value == Value::none || (has_choices && !contains(split(option->detail, '|'), key.substr(equals + 1)))) {
    entry.fail("the option does not take this value");
  }
}

Mapping read_mapping(const JsonNode& node, const std::string& default_source) {
  static const Words placeholders = common_placeholders + Words{"", "argument"};
  Mapping mapping{.source = node.has("source") ? node["source"].text() : default_source};
  if (node.has("flags")) mapping.flags = read_tool_flags(node["flags"], placeholders);
  if (node.has("absent")) mapping.absent = read_tool_flags(node["absent"], common_placeholders);
  if (node.has("why")) mapping.reason = node["why"].text();
  if (node.has("warning")) mapping.warning = node["warning"].text();
  for (const std::string& companion : node.has("with") ? node["with"].keys() : Words{}) {
    check_entry_key(node["with"][companion], companion);
    mapping.with[companion] = read_tool_flags(node["with"][companion], placeholders);
  }
  int kinds = node.has("flags") ? 1 : 0;
  for (const auto& [key, kind] : {std::pair{"driver", Mapping::Kind::driver},
                                  {"harmless", Mapping::Kind::harmless},
                                  {"refused", Mapping::Kind::refused}}) {
    if (!node.has(key)) continue;
    const JsonNode reason = node[key];
    ++kinds;
    mapping.kind = kind;
    mapping.reason = reason.text();
    if (mapping.reason.empty()) reason.fail("give the reason");
  }
  if (kinds != 1) node.fail("needs exactly one of 'flags', 'driver', 'harmless' and 'refused'");
  return mapping;
}

const Words mapping_keys = {"flags", "with", "absent", "driver", "harmless", "refused", "why", "warning", "source"};

}  // namespace

ToolFlags read_tool_flags(const JsonNode& node, const Words& placeholders) {
  ToolFlags flags;
  for (const std::string& key : node.keys()) {
    for (const std::string& tool : split(key, ' ')) {
      if (!contains(tool_names, tool))
        node[key].fail("unknown tool '" + tool + "'; there are " + join(tool_names, ", "));
      append(flags[tool], node[key].patterns(placeholders));
    }
  }
  return flags;
}

FlagMap FlagMap::load(const Catalog& catalog, const std::string& name) {
  const std::vector<JsonNode> files = catalog.lineage("flagmaps", name);
  FlagMap map;
  for (auto file = files.rbegin(); file != files.rend(); ++file) map.lay_on(*file);
  for (const Option& option : option_table) {
    if (!map.entries_.contains(option.name)) files.front()["options"][std::string(option.name)].fail("missing");
  }
  return map;
}

void FlagMap::lay_on(const JsonNode& file) {
  file.allow_keys({"version", "description", "extends", "source", "always", "options", "host-flags"});
  const std::string source = file["source"].text();
  for (const auto& [tool, flags] : read_tool_flags(file["always"], common_placeholders)) append(always_[tool], flags);

  const JsonNode options = file["options"];
  // Keys are sorted, so "option" comes before each "option=value" of the same file.
  for (const std::string& key : options.keys()) {
    const JsonNode entry = options[key];
    check_entry_key(entry, key);
    entry.allow_keys(mapping_keys);
    Mapping mapping = read_mapping(entry, source);
    const std::string values = key + "=";
    entries_.erase(entries_.lower_bound(values), entries_.lower_bound(key + static_cast<char>('=' + 1)));
    Mapping& slot = entries_[key];
    // Tools that the entry does not name keep their inherited flags.
    if (mapping.kind == Mapping::Kind::translated) mapping.flags.merge(slot.flags);
    slot = std::move(mapping);
  }

  std::vector<HostFlagRule> rules;
  for (const JsonNode& rule : file["host-flags"].items()) {
    static const Words rule_keys = mapping_keys + Words{"match", "if-known"};
    rule.allow_keys(rule_keys);
    rules.push_back({rule["match"].required().words(), read_mapping(rule, source)});
    rules.back().mapping.only_if_known = rule["if-known"].truth();
  }
  host_flag_rules_.insert(host_flag_rules_.begin(), rules.begin(), rules.end());
}

const Mapping& FlagMap::mapping(const Option& option, const std::string& value) const {
  const auto particular = entries_.find(std::string(option.name) + "=" + value);
  return (particular != entries_.end() ? particular : entries_.find(option.name))->second;
}

}  // namespace cuferry::driver
