#include "driver/config/toolchain.hpp"

#include <set>

#include "driver/support/held_object.hpp"

namespace cuferry::driver {
namespace {

Toolchain::Route read_route(const JsonNode& node) {
  const std::string route = node.required().text();
  if (route == "ptxas") return Toolchain::Route::ptxas;
  if (route == "lowering") return Toolchain::Route::lowering;
  if (route != "commands") node.fail("expected 'ptxas', 'lowering' or 'commands'");
  return Toolchain::Route::commands;
}

Toolchain::Sdk read_sdk(const JsonNode& node) {
  if (!node) return {};
  node.allow_keys({"name", "markers", "variables", "places", "programs", "remedy"});
  return {.name = node["name"].required().text(),
          .markers = node["markers"].required().words(),
          .variables = node["variables"].words(),
          .places = node["places"].words(),
          .programs = node["programs"].words(),
          .remedy = node["remedy"].text()};
}

Toolchain::Architectures read_architectures(const JsonNode& node) {
  node.required().allow_keys({"names", "aliases", "default", "probe", "capability", "capabilities", "flags",
                              "spellings", "bundled", "wave-sizes"});
  Toolchain::Architectures read{.names = node["names"].words(),
                                .defaults = node["default"].words(),
                                .probe = node["probe"].patterns(common_placeholders),
                                .capability = node["capability"].number(75),
                                .flags = node["flags"].patterns(common_placeholders + Words{"", "virtual"})};
  if (read.names.empty() == read.probe.empty()) node.fail("needs exactly one of 'names' and 'probe'");
  if (!read.names.empty() && read.defaults.empty()) node["default"].fail("missing");
  const auto own_name = [&](const JsonNode& item) {
    if (!contains(read.names, item.text())) item.fail("'" + item.text() + "' is not among 'names'");
    return item.text();
  };
  for (const JsonNode& item : node["default"].items()) own_name(item);
  for (const std::string& alias : node["aliases"].keys()) read.aliases[alias] = own_name(node["aliases"][alias]);
  for (const std::string& name : node["spellings"].keys()) read.spellings[name] = node["spellings"][name].text();
  read.bundled = node["bundled"].truth();
  for (const std::string& start : node["wave-sizes"].keys())
    read.wave_sizes[start] = node["wave-sizes"][start].number();
  for (const std::string& start : node["capabilities"].keys())
    read.capabilities[start] = node["capabilities"][start].number();
  return read;
}

Toolchain::Devices read_devices(const JsonNode& node) {
  node.allow_keys({"files", "unless", "query", "pattern", "architecture", "library", "prefix"});
  if (node["query"]) node["pattern"].required().text();
  return {.files = node["files"].words(),
          .unless = node["unless"].words(),
          .query = node["query"].patterns(common_placeholders),
          .pattern = node["pattern"],
          .architecture = node["architecture"].text("$&"),
          .library = node["library"].text("cuda"),
          .prefix = node["prefix"].text("cu")};
}

Variables read_limits(const JsonNode& node) {
  Variables limits{{"warp-size", "32"},
                   {"mask-bits", "32"},
                   {"max-threads-per-block", "1024"},
                   {"launch-bound", "1024"},
                   {"shared-memory-per-block", "49152"}};
  Words names;
  for (auto& [name, value] : limits) {
    names.push_back(name);
    if (node[name]) value = std::to_string(node[name].number());
  }
  node.allow_keys(names);
  return limits;
}

std::map<std::string, Words> read_lists(const JsonNode& node) {
  std::map<std::string, Words> lists;
  for (const std::string& key : node.keys()) lists[key] = node[key].patterns(common_placeholders);
  return lists;
}

Variables read_texts(const JsonNode& node) {
  Variables texts;
  for (const std::string& key : node.keys()) {
    texts[key] = node[key].text();
  }
  return texts;
}

std::map<std::string, Words> read_layout(const JsonNode& node) {
  for (const std::string& link : node.keys()) {
    if (fs::path(link).is_absolute() || contains(fs::path(link), "..")) node[link].fail("must lie inside the toolkit");
  }
  return read_lists(node);
}

std::map<std::string, std::vector<Words>> read_commands(const JsonNode& node) {
  node.allow_keys({"object", "preprocess", "dependencies", "ptx", "cubin", "fatbin", "device-link", "device-link-cubin",
                   "device-link-fatbin", "advice", "hazards", "rewrite", "run-time"});
  const Words placeholders = common_placeholders + Words{"compiler", "flags",  "macros", "architectures",
                                                         "input",    "inputs", "output", "temporary"};
  std::map<std::string, std::vector<Words>> commands;
  for (const std::string& job : node.keys()) {
    for (const JsonNode& command : node[job].items()) {
      commands[job].push_back(command.patterns(placeholders));
      if (commands[job].back().empty()) command.fail("expected a program and its arguments");
    }
  }
  return commands;
}

Toolchain::Jobs read_jobs(const JsonNode& root) {
  if (read_route(root["route"]) == Toolchain::Route::commands) root["commands"]["object"].required();
  Toolchain::Jobs jobs{.commands = read_commands(root["commands"]),
                       .compiler_variables = root["compiler-variables"].words(),
                       .warning = root["warning"].text(),
                       .hints = read_texts(root["hints"])};
  for (const std::string& variable : root["environment"].keys()) {
    jobs.environment[variable] = root["environment"][variable].pattern(common_placeholders);
  }
  return jobs;
}

Toolchain::Linking read_linking(const JsonNode& root) {
  root["runtime-libraries"].required().allow_keys({"static", "shared", "device"});
  const std::string marker = root["relocatable-marker"].text("__cudaRegisterLinkedBinary");
  const bool merges = root["device-link-merges"].truth();
  return {.runtime_libraries = read_lists(root["runtime-libraries"]),
          .renamed_libraries = read_lists(root["renamed-libraries"]),
          .relocatable_marker = merges ? held_object_marker : marker,
          .device_link_merges = merges};
}

Toolchain::Notes read_notes(const JsonNode& root) {
  root["covers"].allow_keys({"warp-size", "lane-mask", "warp-synchrony", "thread-wait", "inline-ptx", "launch-bound"});
  Toolchain::Notes notes{.description = root["description"].required().text(),
                         .verified = root["verified"].text("not stated"),
                         .sources = read_texts(root["sources"]),
                         .covers = read_texts(root["covers"]),
                         .lacks = read_texts(root["lacks"]),
                         .profiler = root["profiler"].text()};
  for (const JsonNode& component : root["components"].items()) {
    component.allow_keys({"name", "file", "remedy", "elsewhere", "layout"});
    notes.components.push_back(
        {component["name"].required().text(), component["file"].required().pattern(common_placeholders),
         component["remedy"].required().text(), component["elsewhere"].patterns(common_placeholders),
         read_layout(component["layout"])});
  }
  return notes;
}

std::string read_flag_map_name(const JsonNode& node, const Catalog& catalog) {
  std::string name = node.required().text();
  if (!contains(catalog.names("flagmaps"), name)) node.fail("there is no flagmaps/" + name + ".json");
  return name;
}

}  // namespace

Toolchain Toolchain::load(const Catalog& catalog, const std::string& name, const std::string& compiler,
                          const std::string& processor) {
  JsonNode root;
  for (const JsonNode& file : catalog.lineage("toolchains", name)) {
    file["hosts"].allow_keys(Words(std::begin(processors), std::end(processors)));
    const JsonNode for_host = file["hosts"][processor];
    const JsonNode settings = for_host ? for_host.laid_over(file) : file;
    root = root ? root.laid_over(settings) : settings;
  }
  const Words variants = root["variants"].keys();
  if (const JsonNode variant = root["variants"][fs::path(compiler).filename()]) root = variant.laid_over(root);
  root.allow_keys({"version",
                   "extends",
                   "description",
                   "verified",
                   "priority",
                   "route",
                   "flagmap",
                   "compiler",
                   "sdk",
                   "cuda-version",
                   "version-probe",
                   "architectures",
                   "devices",
                   "limits",
                   "layout",
                   "flags",
                   "runtime-libraries",
                   "renamed-libraries",
                   "relocatable-marker",
                   "commands",
                   "covers",
                   "lacks",
                   "profiler",
                   "components",
                   "wrapped-headers",
                   "device-link-merges",
                   "environment",
                   "warning",
                   "hints",
                   "sources",
                   "variants",
                   "compiler-variables",
                   "hosts"});
  const Words version_probe = root["version-probe"].patterns(common_placeholders);
  const Words candidates = root["compiler"].required().patterns(common_placeholders);
  return {.name = name,
          .processor = processor,
          .priority = root["priority"].number(),
          .route = read_route(root["route"]),
          .flag_map = read_flag_map_name(root["flagmap"], catalog),
          .flags = read_tool_flags(root["flags"], common_placeholders),
          .compiler = compiler.empty() ? candidates : Words{compiler},
          .variants = variants,
          .sdk = read_sdk(root["sdk"]),
          .cuda_version = version_probe.empty() ? root["cuda-version"].version() : root["cuda-version"].text(),
          .version_probe = version_probe,
          .architectures = read_architectures(root["architectures"]),
          .devices = read_devices(root["devices"]),
          .limits = read_limits(root["limits"]),
          .layout = read_layout(root["layout"].required()),
          .wrapped_headers = root["wrapped-headers"].patterns(common_placeholders),
          .linking = read_linking(root),
          .jobs = read_jobs(root),
          .notes = read_notes(root)};
}

int Toolchain::capability_of(const Words& chosen) const {
  std::set<int> found;
  for (const std::string& name : chosen.empty() ? architectures.defaults : chosen) {
    int own = architectures.capability;
    // A longer beginning comes later.
    for (const auto& [start, capability] : architectures.capabilities) {
      if (name.starts_with(start)) own = capability;
    }
    found.insert(own);
  }
  return found.empty() ? architectures.capability : *found.begin();
}

std::string Toolchain::own_architecture(const std::string& word) const {
  // CMake turns the architecture 906 into sm_906 and compute_906.
  const bool wrapped = word.starts_with("sm_") || word.starts_with("compute_");
  std::string bare = wrapped ? word.substr(word.find('_') + 1) : word;
  if (contains(architectures.names, bare)) return bare;
  const auto alias = architectures.aliases.find(bare);
  return alias == architectures.aliases.end() ? "" : alias->second;
}

}  // namespace cuferry::driver
