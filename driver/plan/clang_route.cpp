#include "driver/plan/clang_route.hpp"

#include "driver/plan/coverage.hpp"
#include "driver/plan/pass_command.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

Words variant_macros(Capability source) {
  if (!source.variant) return {};
  const std::string level = std::to_string(source.number * 10);
  Words macros{"-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + level};
  if (source.variant == 'a') macros.push_back("-D__CUDA_ARCH_SPECIFIC__=" + level);
  return macros;
}

}  // namespace

StepId ClangRoute::translate(Unit& unit, Phase phase) {
  if (phase == Phase::preprocess)
    return device_pass(unit, draft_.selection.sources().front(), {"-E", "-o", unit.output});
  if (phase == Phase::compile) return object(unit);
  if (phase != Phase::dependencies) return device_code(unit, phase, unit.output);
  scan(unit);
  return unit.rules.after.back();
}

void ClangRoute::scan(Unit& unit) {
  for (const Capability source : pass_architectures()) {
    device_pass(unit, source, draft_.only_rule_flags(unit, source.text()));
  }
  host_pass(unit, draft_.only_rule_flags(unit, "host"));
}

StepId ClangRoute::object(Unit& unit) {
  const bool has_device_code = !draft_.invocation.has("fdevice-syntax-only");
  const std::string host_object = has_device_code ? unit.prefix + ".host.o" : unit.output;
  const std::string placeholder = draft_.context.home.private_folder() / "placeholder.image";
  if (!has_device_code) {
    const StepId checked = device_pass(unit, pass_architectures().front(), {"-fsyntax-only"});
    const StepId host = host_pass(unit, {"-c", "-o", host_object});
    draft_.plan.steps[host].after.push_back(checked);
    return host;
  }
  const Coverage coverage(draft_, unit);
  const Words embedding{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", placeholder};
  const StepId host = host_pass(unit, coverage.flags() + embedding + Words{"-c", "-o", host_object});
  coverage.add_notes(host);
  const std::string image = unit.prefix + ".fatbin";
  const StepId device = device_code(unit, Phase::compile, image);
  return draft_.plan.add(
      {"embedding", draft_.own_command("embed") + Words{host_object, image, unit.output}, {host, device}});
}

StepId ClangRoute::device_pass(Unit& unit, Capability source, const Words& action) {
  return pass(unit, "device", source, variant_macros(source), draft_.rule_flags(unit, source.text()), action);
}

StepId ClangRoute::host_pass(Unit& unit, const Words& action) {
  // The architecture decides which device builtins the host pass can parse.
  return pass(unit, "host", std::ranges::max(pass_architectures()), {}, draft_.rule_flags(unit, "host"), action);
}

StepId ClangRoute::pass(Unit& unit, const std::string& side, Capability source, const Words& side_flags,
                        const Words& rule, const Words& action) {
  const Context& context = draft_.context;
  // clang has no name for a family architecture, and parses its code as the plain one's.
  const Capability known{source.number, source.variant == 'a' ? 'a' : '\0'};
  Words flags{"-x", "cuda", "--cuda-" + side + "-only", "--offload-arch=sm_" + known.text()};
  if (!context.gcc_folder.empty()) flags.push_back("--gcc-install-dir=" + context.gcc_folder);
  append(flags, context.cross_flags() + route_flags() + draft_.version_macros() + side_flags +
                    draft_.translation[side + "-pass"] + draft_.include_flags());
  // A .ptx input's object has a host side with nothing in it.
  Words own{"-cuid=" + unit_id(unit), unit.input.kind == Input::Kind::ptx ? "/dev/null" : unit.text.path};
  if (context.colours_diagnostics) own.emplace_back("-fcolor-diagnostics");
  Step planned{.name = side + " pass",
               .command = Words{context.compiler} + flags + rule + own + action,
               .after = unit.text.after,
               .is_pass = true,
               .failure_status = 2};
  const auto links_host_bitcode = [](const std::string& word) { return word.starts_with("-mlink-"); };
  if (side == "host" && !context.cross_flags().empty() && std::ranges::any_of(planned.command, links_host_bitcode)) {
    throw Error("OpenMP and --coverage in a CUDA file need a cuferry that was built for " +
                context.toolchain.processor);
  }
  if (action.size() > 2 && action.end()[-2] == "-o" && action.front() != "-E") {
    const PassCommand parts{context.compiler,
                            flags,
                            own + Words(action.begin(), action.end() - 2),
                            action.back(),
                            rule.empty() ? "" : rule.front(),
                            rule.empty() ? "" : rule.back()};
    planned.shortcut = draft_.own_command("pass") + parts.operands();
  }
  const StepId step = draft_.plan.add(std::move(planned));
  unit.rules.after.push_back(step);
  return step;
}

std::string ClangRoute::unit_id(const Unit& unit) const {
  // Objects in one program must differ in this, though they may come from one source, or have one name.
  const Invocation& call = draft_.invocation;
  return digest(Words{draft_.context.working_folder, unit.input.path, fs::path(unit.prefix).filename(),
                      call.value("output-file")} +
                call.values("define-macro"));
}

}  // namespace cuferry::driver
