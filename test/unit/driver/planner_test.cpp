// Plans are made from the shipped configuration alone, for a machine that need not exist.
#include "driver/plan/planner.hpp"

#include <catch2/catch.hpp>

#include "driver/parse/parser.hpp"

namespace cuferry::driver {
namespace {

Plan plan_of(const std::string& target, const std::string& line, const std::string& processor = "x86_64") {
  const Catalog catalog({CUFERRY_SOURCE_DIR});
  Context context{.toolkit = {.root = "toolkit", .target = target, .cuda_version = "13.0.88"},
                  .toolchain = Toolchain::load(catalog, target, "", processor),
                  .compiler = "compiler"};
  context.flag_map = FlagMap::load(catalog, context.toolchain.flag_map);
  context.variables = placeholder_values(context.home, context.toolkit, context.toolchain);
  context.variables["gcc"] = "gcc";
  return make_plan(parse(split(line, ' ')), context);
}

StepIds steps_named(const Plan& plan, const std::string& name) {
  StepIds found;
  for (StepId id = 0; id < plan.steps.size(); ++id) {
    if (plan.steps[id].name == name) found.push_back(id);
  }
  return found;
}

const Words& command_of(const Plan& plan, const std::string& name) {
  return plan.steps[steps_named(plan, name).at(0)].command;
}

bool waits_for(const Plan& plan, StepId later, StepId earlier) {
  return std::ranges::any_of(plan.steps[later].after,
                             [&](StepId step) { return step == earlier || waits_for(plan, step, earlier); });
}

TEST_CASE("the passes of a file run side by side, and the link waits for every step") {
  const std::string target = GENERATE("cpu", "amd", "nvidia");
  const Plan plan = plan_of(target, "a.cu b.cpp -o app");
  const StepId host = steps_named(plan, "host pass").at(0);
  const StepId device = steps_named(plan, "device pass").at(0);
  CHECK_FALSE(waits_for(plan, host, device));
  CHECK_FALSE(waits_for(plan, device, host));
  const StepId link = steps_named(plan, "host linker").at(0);
  for (StepId step = 0; step < link; ++step) CHECK((plan.steps[step].name == "advice" || waits_for(plan, link, step)));
  CHECK(plan.steps[link].outputs == Words{"app"});
}

TEST_CASE("a link has a device link only for relocatable code") {
  CHECK(steps_named(plan_of("nvidia", "a.cu"), "nvlink").empty());
  CHECK(steps_named(plan_of("nvidia", "-rdc=true a.cu"), "nvlink").size() == 1);
  CHECK(steps_named(plan_of("nvidia", "-rdc=true -nodlink a.cu"), "nvlink").empty());
}

TEST_CASE("a device pass is made for each virtual architecture, and ptxas assembles or checks each image") {
  const Plan plan =
      plan_of("nvidia", "-c a.cu -gencode=arch=compute_80,code=[sm_80,sm_86] -gencode=arch=compute_90,code=compute_90");
  CHECK(steps_named(plan, "device pass").size() == 2);
  CHECK(steps_named(plan, "ptxas").size() == 3);
}

TEST_CASE("of the host's flags, the device pass gets only those that change how source is read") {
  const Plan plan = plan_of("cpu", "-c a.cu -Xcompiler=-DBOTH,-fPIC");
  CHECK(contains(command_of(plan, "host pass"), "-DBOTH"));
  CHECK(contains(command_of(plan, "host pass"), "-fPIC"));
  CHECK(contains(command_of(plan, "device pass"), "-DBOTH"));
  CHECK_FALSE(contains(command_of(plan, "device pass"), "-fPIC"));
}

TEST_CASE("steps that print to one place do so in the order of the inputs") {
  const Plan plan = plan_of("cpu", "-M a.cu b.cu");
  const StepIds rules = steps_named(plan, "merging of dependencies");
  REQUIRE(rules.size() == 2);
  CHECK(waits_for(plan, rules[1], rules[0]));
}

TEST_CASE("the host's processor decides the default architecture, and what the device link is for") {
  CHECK(contains(command_of(plan_of("cpu", "-c a.cu"), "lowering"), "--arch=x86-64-v3"));
  CHECK(contains(command_of(plan_of("cpu", "-c a.cu", "aarch64"), "lowering"), "--arch=armv8-a"));
  CHECK(contains(command_of(plan_of("nvidia", "-rdc=true a.cu", "aarch64"), "nvlink"), "-cpu-arch=AARCH64"));
}

TEST_CASE("a call that cannot be planned says why") {
  CHECK_THROWS_WITH(plan_of("cpu", "-c a.cu b.cu -o a.o"), Catch::Contains("A single input file is required"));
  CHECK_THROWS_WITH(plan_of("amd", "-c a.cu -arch=gfx9999"), Catch::Contains("Unsupported gpu architecture 'gfx9999'"));
  CHECK_THROWS_WITH(plan_of("cpu", "-c a.cu -Xcompiler=-m32"), Catch::Contains("it changes results"));
}

}  // namespace
}  // namespace cuferry::driver
