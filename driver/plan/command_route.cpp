// For a compiler that does both passes itself: the toolchain file has a template for each job.
#include "driver/plan/route.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

std::string job_name(Phase phase) {
  switch (phase) {
    case Phase::dependencies:
      return "dependencies";
    case Phase::preprocess:
      return "preprocess";
    case Phase::ptx:
      return "ptx";
    case Phase::cubin:
      return "cubin";
    case Phase::fatbin:
      return "fatbin";
    default:
      return "object";
  }
}

class CommandRoute final : public Route {
 public:
  explicit CommandRoute(Draft& draft) : draft_(draft), toolchain_(draft.context.toolchain) {}

  StepId translate(Unit& unit, Phase phase) override {
    if (unit.input.kind == Input::Kind::ptx && !toolchain_.takes_cuda_architectures()) {
      throw Error("Target " + toolchain_.name + " cannot compile PTX; give nvcc the CUDA source of '" +
                  unit.input.path + "'");
    }
    Products text{{unit.text.path}, unit.text.after};
    if (phase > Phase::preprocess && !draft_.invocation.has("disable-warnings")) {
      if (!toolchain_.jobs.warning.empty()) add_once(draft_.plan.warnings, toolchain_.jobs.warning);
      if (toolchain_.jobs.commands.contains("advice")) add_job("advice", {}, text, "", unit.prefix);
    }
    // These are the flags for "cuda", and those of -Xcompiler that the map lets through.
    Words flags = draft_.translation["host-pass"];
    if (!toolchain_.takes_cuda_architectures()) append(flags, draft_.include_flags());
    if (phase > Phase::preprocess) add_hazard_check(unit, flags);
    Words recovery;
    if (toolchain_.jobs.commands.contains("rewrite")) {
      const std::string overlay = unit.prefix + ".overlay.yaml";
      const Words search = search_flags(flags);
      append(flags, {"-ivfsoverlay", overlay});
      const bool compiles = phase > Phase::preprocess;
      text.after = {add_job("rewrite", compiles ? search + ptx_options() : search, text, overlay, unit.prefix)};
      if (compiles) {
        Words& command = draft_.plan.steps[text.after.front()].command;
        const Words preprocessors = device_preprocessors(flags, text, overlay + ".i", unit.prefix);
        recovery = command + Words{"--after-failure"} + front_end_options(flags, unit.text.path) + preprocessors;
        append(command, preprocessors);
      }
    }
    append(flags,
           phase == Phase::dependencies ? draft_.only_rule_flags(unit, "cuda") : draft_.rule_flags(unit, "cuda"));

    const bool is_held =
        phase == Phase::compile && toolchain_.linking.device_link_merges && draft_.invocation.relocatable();
    const std::string output = is_held ? unit.prefix + ".held.o" : unit.output;
    const bool is_merged = phase == Phase::compile && !draft_.translation["package"].empty();
    const std::string bare = is_merged ? unit.prefix + ".bare.o" : output;
    StepId compiled = add_job(job_name(phase), flags, text, bare, unit.prefix);
    draft_.plan.steps[compiled].recovery = recovery;
    if (is_merged) compiled = merge_openmp_bridge({bare, {compiled}}, output);
    unit.rules.after.push_back(compiled);
    return is_held ? hold(output, compiled, unit) : compiled;
  }

  /// The template is for one side. A clang is told which by a flag; an nvcc reads the device's unless told not to.
  void scan(Unit& unit) override {
    if (!toolchain_.jobs.commands.contains("dependencies")) return;
    translate(unit, Phase::dependencies);
    Step other = draft_.plan.steps[unit.rules.after.back()];
    const std::string rule = unit.rules.paths.back();
    std::ranges::replace(other.command, rule, unit.rules.paths.emplace_back(unit.prefix + ".other.d"));
    const auto side = std::ranges::find(other.command, "--cuda-host-only");
    side == other.command.end() ? other.command.emplace_back("-U__CUDA_ARCH__") : * side = "--cuda-device-only";
    unit.rules.after.push_back(draft_.plan.add(std::move(other)));
  }

  StepId device_link(const Products& inputs, const std::string& output, Phase form) override {
    const std::string prefix = draft_.new_prefix("a_dlink");
    const Products objects = toolchain_.linking.device_link_merges ? release(inputs, prefix) : inputs;
    if (objects.paths.empty() && form == Phase::compile) {
      return draft_.plan.add(
          {"device-link", {draft_.context.host_compiler, "-x", "c", "-c", "/dev/null", "-o", output}});
    }
    const std::string job = form == Phase::compile ? "device-link" : "device-link-" + job_name(form);
    if (!toolchain_.linking.device_link_merges || form != Phase::compile) {
      return add_job(job, draft_.translation["device-link"], objects, output, prefix);
    }
    const std::string merged = prefix + ".merged.o";
    const StepId linked = add_job(job, draft_.translation["device-link"], objects, merged, prefix);
    Words command = draft_.own_command("record-merge") + Words{merged, output};
    for (const HeldObject& object : draft_.context.held_objects) command.push_back(object.digest);
    return draft_.plan.add({job, command, {linked}});
  }

 private:
  bool is_ours(const std::string& path) const {
    return path.starts_with(draft_.context.toolkit.root.string()) ||
           path.starts_with(draft_.context.home.private_folder().string());
  }

  /// The widest of the chosen architectures' waves.
  int wave_size() const {
    int widest = 0;
    for (const std::string& name : draft_.selection.names) {
      int lanes = std::stoi(toolchain_.limits.at("warp-size"));
      for (const auto& [start, size] : toolchain_.architectures.wave_sizes) {
        if (name.starts_with(start)) lanes = size;
      }
      widest = std::max(widest, lanes);
    }
    return widest;
  }

  /// It runs beside the compiler, and reads the source as one of our own targets does.
  void add_hazard_check(const Unit& unit, const Words& flags) {
    const Invocation& call = draft_.invocation;
    Words risks;
    const auto look_for = [&](const std::string& risk) {
      if (!contains(call.values("accept-risk"), risk)) risks.push_back("--" + risk);
    };
    look_for("waits");
    if (toolchain_.notes.lacks.contains("double")) look_for("doubles");
    if (toolchain_.notes.lacks.contains("wide-atomics")) look_for("wide-atomics");
    if (risks.empty() || !toolchain_.jobs.commands.contains("hazards")) return;
    const bool is_native = call.value("warp-size") == "native" || !toolchain_.notes.covers.contains("warp-size");
    const bool has_wide_warps = is_native && wave_size() > 32;
    Words options = search_flags(flags) + risks +
                    Words{has_wide_warps ? "--lanes-per-warp=64" : "--lanes-per-warp=32",
                          "--lanes-per-wave=" + std::to_string(wave_size())};
    if (call.has("disable-warnings")) options.emplace_back("--errors-only");
    const std::string bitcode = unit.prefix + ".hazards.bc";
    Words front_end =
        draft_.own_command("device-ir") + Words{has_wide_warps ? "cpu-as-hygon" : "cpu", bitcode, unit.text.path,
                                                "-arch=sm_" + std::to_string(toolchain_.architectures.capability)};
    const Words shaping{"include-path",    "system-include",       "pre-include",
                        "define-macro",    "undefine-macro",       "std",
                        "compiler-bindir", "compiler-options",     "relocatable-device-code",
                        "extended-lambda", "expt-extended-lambda", "expt-relaxed-constexpr"};
    for (const Argument& argument : call.arguments) {
      if (contains(shaping, argument.option->name)) front_end.push_back(argument.spelling());
    }
    const StepId step = add_job("hazards", options, {{unit.text.path}, unit.text.after}, bitcode, unit.prefix);
    append(draft_.plan.steps[step].command, Words{"--"} + front_end);
  }

  Words ptx_options() const {
    Words options{"--vendor-headers=" + draft_.context.toolkit.root.string(),
                  "--max-threads-per-block=" + toolchain_.limits.at("max-threads-per-block")};
    if (draft_.invocation.value("warp-size") == "native") options.emplace_back("--native-warps");
    return options;
  }

  /// The command with which our own clang reads the source as the vendor's does, but with cuferry's CUDA headers.
  Words front_end_options(const Words& flags, const std::string& source) const {
    const Context& context = draft_.context;
    const std::string own = context.home.private_folder().string();
    Words command{context.variables.at("llvm") + "/clang++",
                  "-x",
                  "cuda",
                  "--config=" + own + "/dialect.cfg",
                  "--config=" + own + "/frontend.cfg",
                  "--gcc-install-dir=" + context.gcc_folder,
                  "--offload-arch=sm_" + std::to_string(toolchain_.architectures.capability),
                  "-I" + own + "/include",
                  "-isystem",
                  own + "/openmp-include"};
    for (const auto& [option, value] :
         users_values(flags, {"-D", "-U", "-I", "-isystem", "-iquote", "-include", "-std="})) {
      append(command, option == "-std=" ? Words{option + value} : Words{option, value});
    }
    if (draft_.invocation.relocatable()) command.emplace_back("-fgpu-rdc");
    Words options;
    for (const std::string& word : command + draft_.version_macros() + Words{source}) {
      options.push_back("--front-end=" + word);
    }
    return options;
  }

  /// For each architecture, "--" and the command that preprocesses its device side.
  Words device_preprocessors(const Words& flags, const Products& text, const std::string& output,
                             const std::string& prefix) const {
    if (!toolchain_.jobs.commands.contains("preprocess")) return {};
    Words words;
    for (const Words& architecture : architecture_flags()) {
      Words command = commands_of("preprocess", flags, architecture, text, output, prefix).front();
      std::ranges::replace(command, std::string("--cuda-host-only"), std::string("--cuda-device-only"));
      append(words, Words{"--"} + command);
    }
    return words;
  }

  /// The user's folders of headers and forced headers, as cuferry-rewrite takes them.
  Words search_flags(const Words& flags) const {
    Words search;
    for (const auto& [option, path] : users_values(flags, {"-I", "-isystem", "-iquote", "-include"})) {
      append(search, option == "-include" ? Words{"--include=" + path} : Words{"-I", path});
    }
    return search;
  }

  /// Each use of one of `options` with its value, unless that is a path of cuferry's.
  std::vector<std::pair<std::string, std::string>> users_values(const Words& flags, const Words& options) const {
    std::vector<std::pair<std::string, std::string>> values;
    for (std::size_t i = 0; i < flags.size(); ++i) {
      const auto option =
          std::ranges::find_if(options, [&](const std::string& name) { return flags[i].starts_with(name); });
      if (option == options.end()) continue;
      const std::string value =
          flags[i] == *option && i + 1 < flags.size() ? flags[++i] : flags[i].substr(option->size());
      if (!is_ours(value)) values.emplace_back(*option, value);
    }
    return values;
  }

  /// Each object keeps its copy of the bridge to itself, so any linker takes it, also beside LLVM's own library.
  StepId merge_openmp_bridge(const Product& object, const std::string& output) {
    const std::string merged = object.path + ".merged.o";
    const Words command = Words{"ld", "-r", object.path} + draft_.translation["package"] + Words{"-o", merged};
    const StepId linked = draft_.plan.add({"merging", command, object.after});
    return draft_.plan.add(
        {"merging", {"objcopy", "--wildcard", "--localize-symbol=__kmpc_*", merged, output}, {linked}});
  }

  StepId hold(const std::string& object, StepId compiled, const Unit& unit) {
    held_[unit.output] = object;
    const std::string assembly = unit.prefix + ".holder.s";
    const StepId written =
        draft_.plan.add({"holding", draft_.own_command("hold") + Words{object, assembly}, {compiled}});
    return draft_.plan.add({"holding", {draft_.context.host_compiler, "-c", assembly, "-o", unit.output}, {written}});
  }

  /// The compiler's own objects, for the holding ones among `inputs`.
  Products release(const Products& inputs, const std::string& prefix) {
    Products objects{{}, inputs.after};
    for (const std::string& path : inputs.paths) {
      if (held_.contains(path)) objects.add(held_.at(path));
    }
    for (const HeldObject& held : draft_.context.held_objects) {
      const std::string object = prefix + "." + held.digest + ".o";
      const Words operands{held.file, std::to_string(held.offset), std::to_string(held.size), object};
      objects.add(object, {draft_.plan.add({"releasing", draft_.own_command("extract") + operands})});
    }
    return objects;
  }

  StepId add_job(const std::string& job, const Words& flags, const Products& inputs, const std::string& output,
                 const std::string& prefix) {
    Words architectures;
    for (const Words& one : architecture_flags()) append(architectures, one);
    StepIds after = inputs.after;
    for (const Words& command : commands_of(job, flags, architectures, inputs, output, prefix)) {
      after = {draft_.plan.add(
          {.name = job, .command = command, .after = after, .failure_status = 0, .hints = toolchain_.jobs.hints})};
    }
    return after.front();
  }

  std::vector<Words> commands_of(const std::string& job, const Words& flags, const Words& architectures,
                                 const Products& inputs, const std::string& output, const std::string& prefix) const {
    const auto templates = toolchain_.jobs.commands.find(job);
    if (templates == toolchain_.jobs.commands.end()) {
      throw Error("Target " + toolchain_.name + " has no way to make '" + job + "' output");
    }
    Variables values = draft_.context.variables;
    values.insert({{"compiler", draft_.context.compiler}, {"output", output}, {"temporary", prefix}});
    if (!inputs.paths.empty()) values["input"] = inputs.paths.front();
    const std::map<std::string, Words> lists{{"{flags}", flags},
                                             {"{macros}", draft_.version_macros()},
                                             {"{inputs}", inputs.paths},
                                             {"{architectures}", architectures}};
    std::vector<Words> commands;
    for (const Words& patterns : templates->second) {
      Words& command = commands.emplace_back();
      for (const std::string& pattern : patterns) {
        append(command, lists.contains(pattern) ? lists.at(pattern) : Words{expand(pattern, values)});
      }
    }
    return commands;
  }

  std::vector<Words> architecture_flags() const {
    const Toolchain::Architectures& architectures = toolchain_.architectures;
    Variables values = draft_.context.variables;
    std::vector<Words> flags;
    const auto add = [&](const std::string& name, Capability source) {
      values[""] = architectures.spellings.contains(name) ? architectures.spellings.at(name) : name;
      values["virtual"] = "compute_" + source.text();
      flags.push_back(expand(architectures.flags, values));
    };
    const Selection& selection = draft_.selection;
    if (toolchain_.takes_cuda_architectures()) {
      for (const Image& image : selection.images) add(image.name(), image.source);
    }
    for (const std::string& name : selection.names) add(name, selection.source_for(architectures.capability));
    return flags;
  }

  Draft& draft_;
  const Toolchain& toolchain_;
  /// For each holding object that this plan makes, the compiler's own.
  Variables held_;
};

}  // namespace

std::unique_ptr<Route> make_command_route(Draft& draft) { return std::make_unique<CommandRoute>(draft); }

}  // namespace cuferry::driver
