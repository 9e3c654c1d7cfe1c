// `cuferry step device-ir`: the device pass of our own front end, for a source that a vendor's compiler builds.
#include "driver/commands/commands.hpp"
#include "driver/parse/parser.hpp"
#include "driver/plan/planner.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/maker.hpp"
#include "driver/toolkit/standard.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {

void write_device_ir(const Home& home, const std::string& target, const std::string& output, const Words& arguments) {
  Invocation invocation = parse(Words{"-x", "cu", "-fatbin", "-w"} + arguments);
  // Build files name the vendor's toolkit, whose headers are for its own compiler.
  for (Argument& argument : invocation.arguments) {
    if (argument.option->name != "include-path" && argument.option->name != "system-include") continue;
    std::erase_if(argument.values, [](const fs::path& folder) { return is_present(folder / "cuda_runtime.h"); });
  }
  Context context = survey(home, provide_toolkit(home, target), invocation);
  adopt_needed_standard(invocation, context);
  context.intermediate_folder = fs::path(output).parent_path();
  const Plan plan = make_plan(invocation, context);
  const auto pass = std::ranges::find_if(plan.steps, &Step::is_pass);
  if (pass == plan.steps.end() || pass->shortcut.empty()) throw Error("Target " + target + " has no device pass");
  Words command = pass->shortcut;
  std::ranges::replace(command, pass->command.back(), output);
  become(command);
}

}  // namespace cuferry::driver
