// nvidia-smi and __nvcc_device_query, for the build files and scripts that read them. The forms of the answers and the
// exit statuses are NVIDIA's; the facts are the runtime's.
#include <array>
#include <cctype>
#include <chrono>
#include <thread>

#include "abi/driver_series.hpp"
#include "driver/commands/commands.hpp"
#include "driver/commands/smi_fields.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace smi {
namespace {

enum Status { invalid_argument = 2, not_found = 6, no_driver = 9 };

struct Refusal : Error {
  Refusal(Status code, const std::string& message) : Error(message), status(code) {}
  Status status;
};

constexpr const char* usage = R"(nvidia-smi of cuferry tells of the chosen target's devices, and changes nothing.

    (no option)               a summary
    -L,   --list-gpus         a line for each device
    -q,   --query             all that is known
    -d,   --display=PART,...  only these parts of -q, such as MEMORY, TEMPERATURE and CLOCK
          --query-gpu=FIELD,...  with --format=csv[,noheader][,nounits]; --help-query-gpu lists the fields
    -i,   --id=ID,...         only these devices, by index, UUID or bus address
    -l,   --loop[=SECONDS]    repeat until stopped; also -lms, --loop-ms=MILLISECONDS
          --version
)";

struct Flag {
  std::string_view name;
  std::string_view short_name;
  bool takes_value = false;
};

constexpr Flag flags[] = {{"--list-gpus", "-L"},     {"--query", "-q"},           {"--display", "-d", true},
                          {"--query-gpu", "", true}, {"--format", "", true},      {"--id", "-i", true},
                          {"--loop", "-l", true},    {"--loop-ms", "-lms", true}, {"--version", "--version"},
                          {"--help", "-h"},          {"--help-query-gpu", ""}};

/// By the long name.
Variables read_options(const Words& words) {
  Variables options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string key = word->substr(0, equals);
    const Flag* flag = std::ranges::find_if(flags, [&](const Flag& f) { return key == f.name || key == f.short_name; });
    if (flag == std::end(flags) || key.empty()) {
      throw Refusal(invalid_argument, "ERROR: Option " + *word + " is not recognized. Please run 'nvidia-smi -h'.");
    }
    std::string& value = options[std::string(flag->name)];
    if (equals != std::string::npos) {
      value = word->substr(equals + 1);
    } else if (flag->takes_value && word + 1 != words.end() && !word[1].starts_with('-')) {
      value = *++word;
    } else if (flag->name == "--loop") {
      value = "5";
    }
    if (flag->takes_value && value.empty()) {
      throw Refusal(invalid_argument, "Missing value for " + key + " argument. Please run 'nvidia-smi -h' for help.");
    }
  }
  return options;
}

/// Scripts often put a space after a comma.
Words items(std::string list) {
  std::erase(list, ' ');
  return split(list, ',');
}

std::string upper(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

/// One heading of -q, with a label and a field for each line.
struct Part {
  std::string_view name;
  std::string_view heading;
  std::array<std::pair<std::string_view, std::string_view>, 3> lines;
};

constexpr Part parts[] = {
    {"", "", {{{"Product Name", "name"}, {"GPU UUID", "uuid"}}}},
    {"", "PCI", {{{"Bus Id", "pci.bus_id"}}}},
    {"PERFORMANCE", "", {{{"Performance State", "pstate"}}}},
    {"MEMORY", "FB Memory Usage", {{{"Total", "memory.total"}, {"Used", "memory.used"}, {"Free", "memory.free"}}}},
    {"COMPUTE", "", {{{"Compute Mode", "compute_mode"}}}},
    {"UTILIZATION", "Utilization", {{{"GPU", "utilization.gpu"}, {"Memory", "utilization.memory"}}}},
    {"ECC", "ECC Mode", {{{"Current", "ecc.mode.current"}, {"Pending", "ecc.mode.pending"}}}},
    {"TEMPERATURE",
     "Temperature",
     {{{"GPU Current Temp", "temperature.gpu"}, {"Memory Current Temp", "temperature.memory"}}}},
    {"POWER", "GPU Power Readings", {{{"Power Draw", "power.draw"}, {"Current Power Limit", "power.limit"}}}},
    {"CLOCK", "Clocks", {{{"Graphics", "clocks.gr"}, {"SM", "clocks.sm"}, {"Memory", "clocks.mem"}}}},
    {"CLOCK", "Max Clocks", {{{"Graphics", "clocks.max.gr"}, {"SM", "clocks.max.sm"}, {"Memory", "clocks.max.mem"}}}},
};

/// NVIDIA's other parts, of which nothing is known.
constexpr std::string_view empty_parts[] = {"PIDS",          "SUPPORTED_CLOCKS", "PAGE_RETIREMENT", "ACCOUNTING",
                                            "ENCODER_STATS", "FBC_STATS",        "ROW_REMAPPER",    "VOLTAGE"};

std::string labelled(std::size_t indent, std::string_view label, const std::string& value) {
  constexpr std::size_t colon_column = 42;
  std::string line = std::string(indent, ' ').append(label);
  line.resize(colon_column, ' ');
  return line + ": " + value + "\n";
}

std::string shown(std::string_view name, const Subject& subject) {
  const std::optional<Field> field = find_field(name);
  return field ? field->value(subject, true, "N/A") : "N/A";
}

class Session {
 public:
  Session(const Toolkit& toolkit, const Toolchain& toolchain, Variables options)
      : toolkit_(toolkit), toolchain_(toolchain), options_(std::move(options)) {}

  void run() {
    if (has("--help")) return print(usage);
    if (has("--help-query-gpu")) return print(field_list());
    if (has("--version")) return print(versions());
    check_request();
    const std::chrono::milliseconds pause = interval();
    choose_devices();
    if (has("--list-gpus")) return print(list());
    if (has("--query-gpu") && !contains(items(option("--format")), "noheader")) print(header());
    for (;; std::this_thread::sleep_for(pause)) {
      print(has("--query-gpu") ? rows() : has("--query") ? report() : summary());
      if (pause.count() == 0) return;
    }
  }

 private:
  bool has(std::string_view name) const { return options_.contains(name); }
  std::string option(std::string_view name) const { return has(name) ? options_.find(name)->second : ""; }
  std::string cuda_version() const { return toolkit_.version_part(0) + "." + toolkit_.version_part(1); }

  void check_request() {
    for (const std::string& name : items(option("--query-gpu"))) {
      const std::optional<Field> field = find_field(name);
      if (!field) throw Refusal(invalid_argument, "Field \"" + name + "\" is not a valid field to query.");
      fields_.push_back(*field);
    }
    for (const std::string& form : items(option("--format"))) {
      if (!contains(Words{"csv", "noheader", "nounits"}, form))
        throw Refusal(invalid_argument, "\"" + form + "\" is not a valid format. Please run 'nvidia-smi -h' for help.");
    }
    for (const std::string& name : items(upper(option("--display")))) {
      if (std::ranges::find(parts, name, &Part::name) == std::end(parts) && !contains(empty_parts, name))
        throw Refusal(invalid_argument, "Failed to parse --display/-d flags");
    }
    if (has("--list-gpus") + has("--query") + has("--query-gpu") > 1 || (has("--display") && !has("--query")) ||
        ((has("--format") || has("--query-gpu")) && fields_.empty())) {
      throw Refusal(invalid_argument, "Invalid combination of input arguments. Please run 'nvidia-smi -h' for help.");
    }
  }

  /// Zero for no loop.
  std::chrono::milliseconds interval() const {
    if (!has("--loop") && !has("--loop-ms")) return {};
    const std::string text = option(has("--loop") ? "--loop" : "--loop-ms");
    if (text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos || std::stol(text) == 0)
      throw Refusal(invalid_argument, "The interval '" + text + "' is not a positive whole number.");
    return std::chrono::milliseconds(std::stol(text) * (has("--loop") ? 1000 : 1));
  }

  void choose_devices() {
    // Build files ask for this alone, and like "native" it has an answer on a machine with no GPU.
    const bool is_for_build = fields_.size() == 1 && fields_.front().name() == "compute_cap";
    try {
      api_.emplace(toolkit_, toolchain_.devices);
    } catch (const Error& error) {
      if (!is_for_build) throw Refusal(no_driver, error.what());
    }
    const int count = api_ ? api_->count() : 0;
    const int capability = toolchain_.capability_of(toolkit_.architectures);
    std::vector<Subject> all;
    for (int index = 0; api_ && index < count; ++index) all.push_back({&*api_, index, capability});
    if (all.empty() && is_for_build) all.push_back({nullptr, 0, capability});
    if (!has("--id")) subjects_ = all;
    for (const std::string& id : items(upper(option("--id")))) {
      const auto named = std::ranges::find_if(all, [&](const Subject& subject) { return is_named(subject, id); });
      if (named == all.end()) throw Refusal(not_found, "No devices were found");
      subjects_.push_back(*named);
    }
    if (subjects_.empty()) throw Refusal(not_found, "No devices were found");
  }

  static bool is_named(const Subject& subject, const std::string& id) {
    if (id == std::to_string(subject.index)) return true;
    if (!subject.api) return false;
    return id == upper(subject.api->uuid(subject.index)) ||
           (contains(id, ':') && subject.api->bus_address(subject.index).ends_with(id));
  }

  std::string versions() const {
    return std::string("NVIDIA-SMI version  : N/A\nNVML version        : N/A\nDRIVER version      : ") + driver_series +
           "\nCUDA Version        : " + cuda_version() + "\ncuferry version     : " CUFERRY_VERSION "\n";
  }

  std::string list() const {
    std::string text;
    for (const Subject& s : subjects_)
      text += "GPU " + shown("index", s) + ": " + shown("name", s) + " (UUID: " + shown("uuid", s) + ")\n";
    return text;
  }

  std::string header() const {
    Words names;
    for (const Field& field : fields_)
      names.push_back(field.name() + (field.unit.empty() ? "" : " [" + std::string(field.unit) + "]"));
    return join(names, ", ") + "\n";
  }

  std::string rows() const {
    const bool with_units = !contains(items(option("--format")), "nounits");
    std::string text;
    for (const Subject& subject : subjects_) {
      Words values;
      for (const Field& field : fields_) values.push_back(field.value(subject, with_units, "[N/A]"));
      text += join(values, ", ") + "\n";
    }
    return text;
  }

  std::string report() const {
    const Words wanted = items(upper(option("--display")));
    std::string text = "\n==============NVSMI LOG==============\n\n" +
                       labelled(0, "Timestamp", shown("timestamp", subjects_.front())) +
                       labelled(0, "Driver Version", driver_series) + labelled(0, "CUDA Version", cuda_version()) +
                       "\n" + labelled(0, "Attached GPUs", shown("count", subjects_.front()));
    for (const Subject& subject : subjects_) {
      text += "GPU " + shown("pci.bus_id", subject) + "\n";
      for (const Part& part : parts) {
        if (!wanted.empty() && !contains(wanted, part.name)) continue;
        if (!part.heading.empty()) text.append("    ").append(part.heading) += '\n';
        for (const auto& [label, field] : part.lines) {
          if (!label.empty()) text += labelled(part.heading.empty() ? 4 : 8, label, shown(field, subject));
        }
      }
      text += '\n';
    }
    return text;
  }

  /// Scripts take the versions from the third line.
  std::string summary() const {
    Words lines{
        std::string("NVIDIA-SMI N/A    Driver Version: ") + driver_series + "    CUDA Version: " + cuda_version(),
        "cuferry " CUFERRY_VERSION ", target " + toolkit_.target};
    for (const Subject& s : subjects_) {
      lines.push_back("  " + shown("index", s) + "  " + shown("name", s) + " | " + shown("pci.bus_id", s) + " | " +
                      join(split(shown("memory.used", s), ' '), "") + " / " +
                      join(split(shown("memory.total", s), ' '), ""));
    }
    const std::size_t width = std::ranges::max(lines, {}, &std::string::size).size();
    const std::string rule = "+" + std::string(width + 2, '-') + "+\n";
    std::string text = shown("timestamp", subjects_.front()) + "\n" + rule;
    for (const std::string& line : lines) text += "| " + line + std::string(width - line.size(), ' ') + " |\n";
    return text + rule;
  }

  const Toolkit& toolkit_;
  const Toolchain& toolchain_;
  const Variables options_;
  std::vector<Field> fields_;
  std::optional<DeviceApi> api_;
  std::vector<Subject> subjects_;
};

/// Removes the first word, which is its root.
Toolkit take_toolkit(Words& words) {
  if (words.empty()) throw Error("Run this tool from a toolkit's bin instead; `source env.sh` puts one in PATH");
  Toolkit toolkit = Toolkit::load(words.front());
  words.erase(words.begin());
  return toolkit;
}

Toolchain toolchain_of(const Home& home, const Toolkit& toolkit) {
  return Toolchain::load(home.catalog(toolkit.user_folders), toolkit.target, toolkit.compiler);
}

}  // namespace
}  // namespace smi

int nvidia_smi_command(const Home& home, Words words) {
  const Toolkit toolkit = smi::take_toolkit(words);
  const Toolchain toolchain = smi::toolchain_of(home, toolkit);
  try {
    smi::Session(toolkit, toolchain, smi::read_options(words)).run();
  } catch (const smi::Refusal& refusal) {
    // Like NVIDIA's, a bad argument is named on the standard output. Scripts count the lines of -L, so not a lack of
    // GPUs.
    const std::string message = refusal.what() + std::string("\n");
    refusal.status == smi::invalid_argument ? print(message + "\n") : print_error(message);
    return refusal.status;
  }
  return 0;
}

int device_query_command(const Home& home, Words words) {
  const Toolkit toolkit = smi::take_toolkit(words);
  print(std::to_string(smi::toolchain_of(home, toolkit).capability_of(toolkit.architectures)));
  return 0;
}

}  // namespace cuferry::driver
