#include "driver/plan/planner.hpp"

#include <utility>

#include "driver/plan/route.hpp"
#include "driver/support/checksum.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

std::unique_ptr<Route> make_route(Draft& draft) {
  switch (draft.context.toolchain.route) {
    case Toolchain::Route::ptxas:
      return make_ptxas_route(draft);
    case Toolchain::Route::lowering:
      return make_lowering_route(draft);
    default:
      return make_command_route(draft);
  }
}

std::string default_suffix(Phase phase) {
  if (phase == Phase::ptx) return ".ptx";
  if (phase == Phase::cubin) return ".cubin";
  return phase == Phase::fatbin ? ".fatbin" : ".o";
}

/// The phases that every target plans alike: host sources, Make rules, archives and the host link.
class Planner {
 public:
  Planner(const Invocation& invocation, const Context& context)
      : call_(invocation), context_(context), inputs_(classify_inputs(invocation)), draft_(invocation, context) {}

  Plan make() {
    const Phase phase = call_.phase();
    if (inputs_.front().kind == Input::Kind::program) {
      run(inputs_.front().path);
    } else if (phase <= Phase::compile) {
      translate_each(phase);
    } else {
      compile_for_link();
      if (phase == Phase::device_link) device_link();
      if (phase == Phase::library) archive();
      if (phase == Phase::link) link();
    }
    return std::move(draft_.plan);
  }

 private:
  std::string in_output_folder(const std::string& name) const {
    return fs::path(call_.value("output-directory")) / name;
  }
  std::string output_or(const std::string& name) const { return call_.value("output-file", in_output_folder(name)); }
  std::string rule_file_or(const std::string& path) const { return call_.value("dependency-output", path); }

  void declare_output(StepId step, const std::string& path) {
    // Steps that write to one place, the standard output above all, do so in the order of the inputs.
    if (const auto [writer, is_first] = writers_.try_emplace(path, step); !is_first) {
      draft_.plan.steps[step].after.push_back(std::exchange(writer->second, step));
    }
    if (path != "-") draft_.plan.steps[step].outputs.push_back(path);
  }

  void translate_each(Phase phase) {
    if (call_.has("output-file") && inputs_.size() > 1) {
      throw Error("A single input file is required for a non-link phase when an outputfile is specified");
    }
    const bool wants_device_code = phase >= Phase::ptx && phase <= Phase::fatbin;
    for (const Input& input : inputs_) {
      const bool is_host_source = input.kind == Input::Kind::c || input.kind == Input::Kind::cxx;
      if (!input.is_source() || (wants_device_code && is_host_source)) continue;
      Unit unit = make_unit(input);
      const std::string default_name = input.stem() + default_suffix(phase);
      unit.output = phase <= Phase::preprocess ? call_.value("output-file", "-") : output_or(default_name);
      const StepId last = translate(unit, phase);
      if (phase == Phase::dependencies) {
        write_rule(unit.rules, in_output_folder(default_name), call_.value("output-file", rule_file_or("-")));
      } else {
        declare_output(last, unit.output);
        write_rule_beside(unit.rules, unit.output);
      }
    }
  }

  void compile_for_link() {
    // Sources whose rules go to one file share a rule. nvcc would keep only the last one's.
    const bool shares_rule = call_.has("output-file") || call_.has("dependency-output");
    Products rules;
    for (const Input& input : inputs_) {
      if (!input.is_source()) {
        objects_.add(input.path);
        continue;
      }
      Unit unit = make_unit(input);
      unit.output = unit.prefix + ".o";
      const StepIds compiled{translate(unit, Phase::compile)};
      objects_.add(unit.output, compiled);
      const bool has_device_code = input.kind == Input::Kind::cuda || input.kind == Input::Kind::ptx;
      if (has_device_code && call_.relocatable()) relocatable_.add(unit.output, compiled);
      shares_rule ? rules.add(unit.rules) : write_rule_beside(unit.rules, in_output_folder(input.stem() + ".o"));
    }
    append(relocatable_.paths, context_.relocatable_files);
    write_rule_beside(rules, output_or(inputs_.front().stem() + ".o"));
  }

  Unit make_unit(const Input& input) {
    Unit unit{.input = input, .text = {input.path}, .prefix = draft_.new_prefix(input.stem())};
    if (input.path == "-") {
      // Each pass reads the text, and a pipe can be read once.
      const std::string copy = unit.prefix + ".txt";
      unit.text = {copy, {draft_.plan.add({"reading", draft_.own_command("save-input") + Words{copy}})}};
    }
    return unit;
  }

  StepId translate(Unit& unit, Phase phase) {
    const Input::Kind kind = unit.input.kind;
    if (kind == Input::Kind::cuda && phase == Phase::preprocess) return preprocess(unit);
    if (kind == Input::Kind::cuda || kind == Input::Kind::ptx) return route_->translate(unit, phase);
    Words command = Words{context_.host_compiler, "-x", unit.input.language} + draft_.version_macros() +
                    draft_.translation[kind == Input::Kind::c ? "c" : "c++"] + draft_.include_flags();
    if (context_.colours_diagnostics) command.emplace_back("-fdiagnostics-color");
    if (phase == Phase::dependencies) {
      append(command, draft_.only_rule_flags(unit, "host") + Words{unit.text.path});
    } else {
      append(command, draft_.rule_flags(unit, "host") +
                          Words{phase == Phase::preprocess ? "-E" : "-c", unit.text.path, "-o", unit.output});
    }
    unit.rules.after = {draft_.plan.add({"host compiler", command, unit.text.after})};
    return unit.rules.after.front();
  }

  /// The text is one pass's, and carries a fingerprint of the others for ccache.
  StepId preprocess(Unit& unit) {
    const std::string output = std::exchange(unit.output, unit.prefix + ".ii");
    const StepId text = route_->translate(unit, Phase::preprocess);
    Unit scanned{.input = unit.input, .text = unit.text, .prefix = unit.prefix + ".scan"};
    route_->scan(scanned);
    for (const StepId step : scanned.rules.after) draft_.plan.steps[step].may_fail = true;

    Words settings = draft_.version_macros() + draft_.selection.names + Words{context_.toolkit.manifest()};
    for (const Image& image : draft_.selection.images) settings.push_back(image.name());
    for (const auto& [tool, flags] : draft_.translation.flags) append(settings, Words{tool} + flags);
    append(settings, context_.environment + context_.macro_flags.host_pass);
    // ccache sees the command line, but not what NVCC_APPEND_FLAGS or an options file adds to it.
    for (const Argument& argument : call_.arguments) {
      if (argument.option != OptionName("output-file").option) settings.push_back(argument.spelling());
    }
    Words tools{context_.compiler, context_.host_compiler, context_.home.program(), context_.home.private_folder()};
    if (!context_.toolkit.sdk.empty()) tools.push_back(fs::path(context_.toolkit.sdk) / "bin");
    for (const fs::path folder : context_.toolkit.user_folders + Words{context_.home.data_folder()}) {
      tools.push_back(folder / "toolchains");
    }
    const Words operands = Words{std::exchange(unit.output, output), output, checksum(settings)} + tools + Words{"--"};
    scanned.rules.after.push_back(text);
    return draft_.plan.add(
        {"fingerprint", draft_.own_command("fingerprint") + operands + scanned.rules.paths, scanned.rules.after});
  }

  void write_rule_beside(const Products& rules, const std::string& target) {
    write_rule(rules, target, rule_file_or(fs::path(target).replace_extension(".d")));
  }

  void write_rule(const Products& rules, const std::string& target, const std::string& file) {
    if (rules.paths.empty()) return;
    const Words settings{file, call_.value("dependency-target-name", escape_for_make(target)),
                         call_.has("generate-dependency-targets") ? "with-empty-rules" : "alone"};
    declare_output(draft_.plan.add({"merging of dependencies",
                                    draft_.own_command("merge-rules") + settings + rules.paths, rules.after}),
                   file);
  }

  static std::string escape_for_make(const std::string& name) {
    std::string escaped;
    for (const char c : name) escaped.append(c == '$' ? "$" : c == ' ' || c == '#' ? "\\" : "") += c;
    return escaped;
  }

  void device_link() {
    const Phase form = call_.has("cubin") ? Phase::cubin : call_.has("fatbin") ? Phase::fatbin : Phase::compile;
    const std::string output = output_or("a_dlink" + default_suffix(form));
    declare_output(route_->device_link(relocatable_, output, form), output);
  }

  void archive() {
    const std::string output = output_or("a.a");
    const Words command = Words{call_.value("archiver-binary", "ar"), "cr"} + draft_.translation["archive"];
    declare_output(draft_.plan.add({"archiver", command + Words{output} + objects_.paths, objects_.after}), output);
  }

  void link() {
    Products files;
    // Most programs have no relocatable device code, and so nothing for a device link to do.
    if (!relocatable_.paths.empty() && !call_.has("no-device-link")) {
      const std::string linked = draft_.new_prefix("device_link") + ".o";
      files.add(linked, {route_->device_link(relocatable_, linked, Phase::compile)});
    }
    files.add(objects_);
    const std::string output = output_or("a.out");
    Words command = Words{context_.host_linker} + draft_.translation["link"] + Words{"-Wl,--start-group"} + files.paths;
    for (const std::string& word : call_.values("linker-options")) append(command, {"-Xlinker", word});
    append(command, draft_.library_path_flags() + library_flags() + toolkit_library_flags(context_.toolkit) +
                        placeholder_flags() + runtime_flags() + Words{"-Wl,--end-group", "-o", output});
    declare_output(draft_.plan.add({"host linker", command, files.after}), output);
    if (call_.has("run")) run(output);
  }

  Words listed(const std::map<std::string, Words>& lists, const std::string& key, const Words& otherwise = {}) const {
    const auto found = lists.find(key);
    return found == lists.end() ? otherwise : expand(found->second, context_.variables);
  }

  Words library_flags() const {
    Words flags;
    for (const std::string& name : call_.values("library")) {
      append(flags, listed(context_.toolchain.linking.renamed_libraries, name, {"-l" + name}));
    }
    return flags;
  }

  /// Without its placeholder, -lNAME for an absent library would find NVIDIA's among the system's.
  Words placeholder_flags() const {
    if (context_.toolchain.takes_cuda_architectures()) return {};
    return {"-L" + (context_.toolkit.root / Toolkit::placeholder_folder).string()};
  }

  Words runtime_flags() const {
    if (call_.has("relocatable-link") || call_.has("host-relocatable-link")) return {};
    const auto& runtimes = context_.toolchain.linking.runtime_libraries;
    return (call_.value("cudadevrt") == "none" ? Words{} : listed(runtimes, "device")) +
           listed(runtimes, call_.value("cudart", "static"));
  }

  void run(const std::string& program) {
    draft_.plan.program = Words{fs::path(".") / program} + call_.values("run-args");
  }

  const Invocation& call_;
  const Context& context_;
  const std::vector<Input> inputs_;
  Draft draft_;
  const std::unique_ptr<Route> route_ = make_route(draft_);
  Products objects_;
  Products relocatable_;
  std::map<std::string, StepId> writers_;
};

}  // namespace

Plan make_plan(const Invocation& invocation, const Context& context) { return Planner(invocation, context).make(); }

}  // namespace cuferry::driver
