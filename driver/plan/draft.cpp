#include "driver/plan/draft.hpp"

namespace cuferry::driver {
namespace {

std::string new_rule_file(Unit& unit, const std::string& label) {
  unit.rules.paths.push_back(unit.prefix + "." + label + ".d");
  return unit.rules.paths.back();
}

}  // namespace

Draft::Draft(const Invocation& call, const Context& facts)
    : invocation(call),
      context(facts),
      translation(translate(call, facts)),
      selection(select_architectures(call, facts)) {
  translation.check_refusals(context.toolkit.target);
  plan.warnings = invocation.warnings + selection.warnings;
  if (!invocation.has("disable-warnings")) append(plan.warnings, translation.warnings);
}

std::string Draft::new_prefix(const std::string& stem) {
  std::string unique = stem;
  for (std::size_t n = stems_.size(); !stems_.insert(unique).second; ++n) unique = stem + "-" + std::to_string(n);
  return context.intermediate_folder / unique;
}

Words Draft::version_macros() const {
  Toolkit toolkit = context.toolkit;
  // A toolkit may report another version than its headers have, but CCCL insists that these macros match them.
  if (context.toolchain.version_probe.empty()) toolkit.cuda_version = context.toolchain.cuda_version;
  return {"-D__NVCC__",
          "-D__CUDACC_VER_MAJOR__=" + toolkit.version_part(0),
          "-D__CUDACC_VER_MINOR__=" + toolkit.version_part(1),
          "-D__CUDACC_VER_BUILD__=" + toolkit.version_part(2),
          "-D__CUDA_API_VER_MAJOR__=" + toolkit.version_part(0),
          "-D__CUDA_API_VER_MINOR__=" + toolkit.version_part(1),
          "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1",
          "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__=1",
          "-U__CUDA_ARCH_LIST__",
          "-D__CUDA_ARCH_LIST__=" + selection.list_macro()};
}

Words Draft::include_flags() const {
  return toolkit_include_flags(context.toolkit) + toolkit_system_include_flags(context.toolkit);
}

Words Draft::library_path_flags() const {
  Words flags;
  for (const std::string& folder : invocation.values("library-path")) {
    flags.push_back("-L" + redirect_cuda_path(folder, context));
  }
  return flags;
}

Words Draft::rule_flags(Unit& unit, const std::string& label) const {
  if (!invocation.writes_dependencies()) return {};
  return {invocation.has("generate-dependencies-with-compile") ? "-MD" : "-MMD", "-MF", new_rule_file(unit, label)};
}

Words Draft::only_rule_flags(Unit& unit, const std::string& label) const {
  return {invocation.phase() == Phase::dependencies && !invocation.has("generate-dependencies") ? "-MM" : "-M", "-MF",
          new_rule_file(unit, label)};
}

Words toolkit_include_flags(const Toolkit& toolkit) { return {"-I" + (toolkit.root / "include").string()}; }

Words toolkit_system_include_flags(const Toolkit& toolkit) {
  // CUDA 13 moved Thrust, CUB and libcu++ into a folder of their own.
  if (toolkit.capabilities.empty() || std::stoi(toolkit.version_part(0)) < 13) return {};
  return {"-isystem", toolkit.root / "include/cccl"};
}

Words toolkit_library_flags(const Toolkit& toolkit) {
  return {"-L" + (toolkit.root / "lib64/stubs").string(), "-L" + (toolkit.root / "lib64").string()};
}

}  // namespace cuferry::driver
