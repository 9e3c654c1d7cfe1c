// Plans a call from configuration alone, with no toolkit and no look at the machine.
#pragma once

#include "driver/parse/parser.hpp"
#include "driver/plan/planner.hpp"
#include "driver/support/error.hpp"
#include "test/fuzz/fuzzer.hpp"

namespace cuferry::fuzz {

inline driver::Context context_for(const std::string& target) {
  const driver::Catalog catalog({"own", CUFERRY_SOURCE_DIR});
  driver::Context context{.toolkit = {.root = "toolkit", .target = target, .cuda_version = "13.0.88"},
                          .toolchain = driver::Toolchain::load(catalog, target),
                          .compiler = "compiler"};
  context.flag_map = driver::FlagMap::load(catalog, context.toolchain.flag_map);
  context.variables = placeholder_values(context.home, context.toolkit, context.toolchain);
  return context;
}

inline void plan(const driver::Invocation& invocation, const driver::Context& context) try {
  const driver::Plan made = make_plan(invocation, context);
  for (driver::StepId id = 0; id < made.steps.size(); ++id) {
    check(!made.steps[id].command.empty());
    for (const driver::StepId earlier : made.steps[id].after) check(earlier < id);
  }
} catch (const driver::Error&) {
  return;
}

}  // namespace cuferry::fuzz
