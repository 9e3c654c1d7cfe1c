#include "driver/toolkit/standard.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "driver/plan/inputs.hpp"
#include "driver/plan/planner.hpp"
#include "driver/run/runner.hpp"
#include "driver/steps/make_rule.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {
namespace {

void remove_option(Invocation& invocation, OptionName name) {
  std::erase_if(invocation.arguments, [&](const Argument& argument) { return argument.option == name.option; });
}

void add_option(Invocation& invocation, OptionName name, const std::string& value = "") {
  invocation.arguments.push_back({name.option, value, {value}});
}

/// Each of the three libraries checks the standard in one header. A project's own older copy asks for less.
bool demands_cxx17(const fs::path& header) {
  if (!header.stem().string().ends_with("cpp_dialect") || !is_present(header)) return false;
  const std::string text = read_file(header);
  return text.find("requires at least C++17") != std::string::npos ||
         text.find("requires at least C++ 17") != std::string::npos;
}

/// What nvcc -M lists for one source. A source that cannot be preprocessed lists nothing, and fails in the build.
Words included_files(Invocation invocation, const std::string& source, Context context) {
  const HeldSignals signals;
  const TemporaryFolder scratch;
  const fs::path rule = scratch.path() / "rule";
  for (const OptionName name : std::array<OptionName, 4>{"output-file", "generate-nonsystem-dependencies",
                                                         "generate-nonsystem-dependencies-with-compile", "keep"}) {
    remove_option(invocation, name);
  }
  add_option(invocation, "generate-dependencies");
  add_option(invocation, "output-file", rule);
  add_option(invocation, "define-macro", "CCCL_IGNORE_DEPRECATED_CPP_DIALECT");
  invocation.inputs = {source};
  context.intermediate_folder = scratch.path();
  Plan plan = make_plan(invocation, context);
  for (Step& step : plan.steps) step.may_fail = true;
  run_plan(plan, {.jobs = plan.steps.size()}, signals);
  return is_present(rule) ? files_in_rule(read_file(rule)) : Words{};
}

}  // namespace

void adopt_needed_standard(Invocation& invocation, Context& context) {
  const std::string standard = invocation.value("std", "c++17");
  // NVIDIA's own toolkit has the libraries of its version.
  if (standard >= "c++17" || context.toolchain.takes_cuda_architectures()) return;
  const auto includes_cccl = [&](const Input& input) {
    // A pipe can be read only once.
    return (input.kind == Input::Kind::cuda || input.kind == Input::Kind::cxx) && fs::is_regular_file(input.path) &&
           std::ranges::any_of(included_files(invocation, input.path, context), demands_cxx17);
  };
  if (std::ranges::none_of(classify_inputs(invocation), includes_cccl)) return;
  if (!invocation.has("disable-warnings")) {
    invocation.warnings.push_back("Thrust, CUB and libcu++ need C++17 here, so it replaces -std=" + standard);
  }
  remove_option(invocation, "std");
  add_option(invocation, "std", "c++17");
  context = survey(context.home, context.toolkit, invocation);
}

}  // namespace cuferry::driver
