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
  explicit CommandRoute(Draft& draft) : draft_(draft) {}

  StepId translate(Unit& unit, Phase phase) override {
    Words flags = draft_.translation["cuda"];
    if (!draft_.context.toolchain.takes_cuda_architectures())
      flags = draft_.version_macros() + flags + draft_.include_flags();
    append(flags,
           phase == Phase::dependencies ? draft_.only_rule_flags(unit, "cuda") : draft_.rule_flags(unit, "cuda"));
    const StepId last = add_job(job_name(phase), flags, {{unit.text.path}, unit.text.after}, unit.output, unit.prefix);
    unit.rules.after.push_back(last);
    return last;
  }

  StepId device_link(const Products& inputs, const std::string& output, Phase form) override {
    const std::string job = form == Phase::compile ? "device-link" : "device-link-" + job_name(form);
    return add_job(job, draft_.translation["device-link"], inputs, output, draft_.new_prefix("a_dlink"));
  }

 private:
  StepId add_job(const std::string& job, const Words& flags, const Products& inputs, const std::string& output,
                 const std::string& prefix) {
    const Context& context = draft_.context;
    const auto templates = context.toolchain.commands.find(job);
    if (templates == context.toolchain.commands.end()) {
      throw Error("Target " + context.toolkit.target + " has no way to make '" + job + "' output");
    }
    Variables values = context.variables;
    values.insert({{"compiler", context.compiler}, {"output", output}, {"temporary", prefix}});
    if (!inputs.paths.empty()) values["input"] = inputs.paths.front();
    const std::map<std::string, Words> lists{
        {"{flags}", flags}, {"{inputs}", inputs.paths}, {"{architectures}", architecture_flags()}};
    StepIds after = inputs.after;
    for (const Words& patterns : templates->second) {
      Words command;
      for (const std::string& pattern : patterns) {
        append(command, lists.contains(pattern) ? lists.at(pattern) : Words{expand(pattern, values)});
      }
      after = {draft_.plan.add({.name = job, .command = command, .after = after, .failure_status = 0})};
    }
    return after.front();
  }

  Words architecture_flags() const {
    const Toolchain& toolchain = draft_.context.toolchain;
    Variables values = draft_.context.variables;
    Words flags;
    const auto add = [&](const std::string& name, Capability source) {
      values[""] = name;
      values["virtual"] = "compute_" + source.text();
      append(flags, expand(toolchain.architectures.flags, values));
    };
    const Selection& selection = draft_.selection;
    if (toolchain.takes_cuda_architectures()) {
      for (const Image& image : selection.images) add(image.name(), image.source);
    }
    for (const std::string& name : selection.names) add(name, selection.source_for(toolchain.architectures.capability));
    return flags;
  }

  Draft& draft_;
};

}  // namespace

std::unique_ptr<Route> make_command_route(Draft& draft) { return std::make_unique<CommandRoute>(draft); }

}  // namespace cuferry::driver
