#include "driver/toolkit/discovery.hpp"

#include <regex>

#include "driver/run/process.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

std::vector<std::smatch> matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_iterator(text.begin(), text.end(), expression), std::sregex_iterator()};
}

Words sdk_candidates(const Toolchain::Sdk& sdk) {
  Words folders;
  for (const std::string& variable : sdk.variables) {
    append(folders, {environment(variable), environment(saved_variable_prefix + variable)});
  }
  for (const std::string& program : sdk.programs) {
    for (const std::string& folder : split(environment("PATH"), ':')) {
      const fs::path file = fs::path(folder) / program;
      if (!is_present(file)) continue;
      const fs::path bin = fs::canonical(file).parent_path();
      append(folders, {bin.parent_path(), bin.parent_path().parent_path(), bin});
    }
  }
  for (const std::string& place : sdk.places) append(folders, glob_paths(place));
  std::erase(folders, "");
  std::erase(folders, "/");
  return folders;
}

std::string find_sdk(const Toolchain::Sdk& sdk) {
  for (const fs::path folder : sdk_candidates(sdk)) {
    const auto holds = [&](const std::string& marker) { return is_present(folder / marker); };
    if (!Toolkit::is_at(folder) && std::ranges::any_of(sdk.markers, holds)) return fs::canonical(folder);
  }
  throw Error(sdk.name + " was not found. " + sdk.remedy +
              (sdk.variables.empty() ? "" : " If it is installed, set " + sdk.variables.front() + " to its folder."));
}

/// The first group of each match in what the command prints.
Words probe(const Words& command, const std::string& pattern) {
  const Captured result = capture(command);
  const std::string text = result.output + result.errors;
  Words found;
  for (const std::smatch& match : matches(text, pattern)) add_once(found, match.str(1));
  if (found.empty()) throw Error("`" + display(command) + "` did not print what was expected: " + text);
  return found;
}

/// Another target's toolkit may be first in PATH, with an nvidia-smi that tells of that target's devices.
std::string find_outside_toolkits(const std::string& name) {
  for (const fs::path folder : split(environment("PATH"), ':')) {
    const auto program = find_program(folder / name);
    if (program && !Toolkit::is_at(fs::canonical(*program).parent_path().parent_path())) return *program;
  }
  return "";
}

/// PyTorch, for one, refuses an nvcc whose major version is not its own.
std::string reported_version(const Toolchain& toolchain) {
  const std::string wanted = environment("CUFERRY_CUDA_VERSION");
  if (wanted.empty()) return toolchain.cuda_version;
  if (matches(wanted, R"(^1[1-9]\.(0|[1-9]\d?)(\.(0|[1-9]\d{0,3}))?$)").empty()) {
    throw Error("CUFERRY_CUDA_VERSION is '" + wanted + "'; give a version from 11.0 on, such as 12.6");
  }
  return split(wanted, '.').size() == 2 ? wanted + ".0" : wanted;
}

}  // namespace

void require_llvm_tool(const Home& home, const std::string& tool, const std::string& purpose) {
  if (is_present(home.private_folder() / tool)) return;
  throw Error("This cuferry was built without LLVM 22, which " + purpose +
              " needs. Install that, and build cuferry again.");
}

Toolkit describe_toolkit(const Home& home, const Toolchain& toolchain) {
  if (toolchain.route != Toolchain::Route::commands) require_llvm_tool(home, "dialect.cfg", "target " + toolchain.name);
  Toolkit toolkit{.target = toolchain.name,
                  .sdk = toolchain.sdk.name.empty() ? "" : find_sdk(toolchain.sdk),
                  .cuda_version = reported_version(toolchain),
                  .user_folders = Catalog::user_folders()};
  const Variables variables = placeholder_values(home, toolkit, toolchain);
  if (!toolchain.variants.empty()) toolkit.compiler = fs::absolute(find_compiler(toolchain, variables));
  if (!toolchain.version_probe.empty()) {
    toolkit.cuda_version = probe(expand(toolchain.version_probe, variables), R"(V(\d+\.\d+\.\d+))").front();
  }
  if (!toolchain.architectures.probe.empty()) {
    toolkit.capabilities = probe(expand(toolchain.architectures.probe, variables), R"('sm_(\d+[af]?)')");
  }
  return toolkit;
}

std::string find_compiler(const Toolchain& toolchain, const Variables& variables) {
  const Words candidates = expand(toolchain.compiler, variables);
  for (const std::string& candidate : candidates) {
    if (const auto program = find_program(candidate)) return *program;
  }
  const bool is_clang = toolchain.route != Toolchain::Route::commands;
  throw Error("The compiler of target " + toolchain.name + " was not found as '" + join(candidates, "' or '") + "'. " +
              (is_clang ? "Install clang 22, as scripts/setup does." : toolchain.sdk.remedy));
}

std::string find_component(const Toolchain::Component& component, const Variables& variables) {
  std::string file = expand(component.file, variables);
  for (const std::string& pattern : component.elsewhere) {
    std::string other = expand(pattern, variables);
    const std::size_t end = other.find('/');
    if (pattern.starts_with('$')) other.replace(0, end, environment(other.substr(1, end - 1)));
    if (is_present(other)) file = other;
  }
  return file;
}

bool hardware_is_present(const Toolchain& toolchain) {
  const auto any_exists = [](const Words& patterns) {
    return std::ranges::any_of(patterns, [](const std::string& pattern) { return !glob_paths(pattern).empty(); });
  };
  const Toolchain::Devices& devices = toolchain.devices;
  return (devices.files.empty() || any_exists(devices.files)) && !any_exists(devices.unless);
}

std::vector<Device> find_devices(const Toolchain& toolchain, const Variables& variables) {
  if (toolchain.devices.query.empty()) return {};
  Words query = expand(toolchain.devices.query, variables);
  if (query.front().find('/') == std::string::npos) query.front() = find_outside_toolkits(query.front());
  if (query.front().empty()) return {};
  const Captured result = capture(query);
  if (!result.succeeded) return {};
  std::vector<Device> devices;
  try {
    for (const std::smatch& match : matches(result.output, toolchain.devices.pattern.text())) {
      std::string architecture = match.format(toolchain.devices.architecture);
      for (char& c : architecture) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
      devices.push_back({match.str(), architecture});
    }
  } catch (const std::regex_error& error) {
    toolchain.devices.pattern.fail(error.what());
  }
  return devices;
}

Words architectures_of(const std::vector<Device>& devices) {
  Words architectures;
  for (const Device& device : devices) add_once(architectures, device.architecture);
  return architectures;
}

}  // namespace cuferry::driver
