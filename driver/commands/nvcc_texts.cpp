#include "driver/commands/nvcc_texts.hpp"

#include "driver/plan/draft.hpp"

namespace cuferry::driver {

std::string version_text(const Toolkit& toolkit) {
  const std::string release = toolkit.version_part(0) + "." + toolkit.version_part(1);
  // CMake identifies the compiler by the first line. Meson takes all that follows the last capital V as the version.
  return "nvcc: NVIDIA (R) Cuda compiler driver\n"
         "This is cuferry " CUFERRY_VERSION
         ", a look-alike that is not made by NVIDIA\n"
         "Built for target " +
         toolkit.target +
         "\n"
         "Cuda compilation tools, release " +
         release + ", V" + toolkit.cuda_version +
         "\n"
         "Build cuda_" +
         release + ".r" + release + "/cuferry\n";
}

std::string help_text() {
  std::string text =
      "Usage  : nvcc [options] <inputfile>\n\n"
      "`cuferry explain ARGUMENTS` shows what each option becomes on the chosen target.\n\n";
  for (const Option& option : option_table) {
    if (option.help.empty()) continue;
    std::string head = "--" + std::string(option.name);
    const bool has_choices = option.value == Value::choice || option.value == Value::choices;
    if (option.value != Value::none) {
      head.append(has_choices ? " {" : " <").append(option.detail).append(has_choices ? "}" : ">");
    }
    if (option.accumulates()) head += ",...";
    head.resize(std::max<std::size_t>(head.size() + 1, 52), ' ');
    text.append(head).append("(-").append(option.short_name).append(")\n        ").append(option.help) += "\n\n";
  }
  return text;
}

std::string architecture_list(const Toolkit& toolkit, const std::string& prefix) {
  std::string text;
  for (const Capability capability : supported_capabilities(toolkit)) {
    if (!capability.variant) text += prefix + capability.text() + "\n";
  }
  return text;
}

std::string settings_text(const Toolkit& toolkit) {
  std::string oldest = supported_capabilities(toolkit).front().text();
  if (!toolkit.capabilities.empty() && !toolkit.architectures.empty()) {
    const std::string& chosen = toolkit.architectures.front();
    oldest = chosen.substr(chosen.find('_') + 1);
  }
  const std::pair<const char*, std::string> settings[] = {
      {"_HERE_", toolkit.root / "bin"},
      {"TOP", toolkit.root},
      {"NVVMIR_LIBRARY_DIR", toolkit.root / "nvvm/libdevice"},
      {"PATH", environment("PATH")},
      {"INCLUDES", display(toolkit_include_flags(toolkit))},
      {"SYSTEM_INCLUDES", display(toolkit_system_include_flags(toolkit))},
      // CMake takes the last command that holds this very text for the link line.
      {"LIBRARIES", "  " + display(toolkit_library_flags(toolkit))},
      // CMake takes the default architecture from these words, wherever they stand.
      {"DEFAULT_ARCH", "-arch compute_" + oldest},
  };
  std::string text;
  for (const auto& [name, value] : settings) text.append("#$ ").append(name).append("=").append(value) += '\n';
  return text;
}

}  // namespace cuferry::driver
