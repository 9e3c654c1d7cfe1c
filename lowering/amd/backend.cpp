// The passes of the back end, in order, and what it tells the user between them.
#include "lowering/amd/backend.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/Verifier.h>

#include <cstdlib>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/common/passes.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

void report_refusals(Module& module) {
  for (const Primitive primitive : kernel_primitives) {
    for (const CallInst* call : calls_of(module, primitive)) {
      report_error(*call,
                   "on this target a function that is recursive or called through a pointer cannot exit, nor ask for "
                   "the size of its cluster or shared memory");
    }
  }
  stop_on_errors(module.getContext());
}

bool may_be_refused(Module& module) {
  return any_of(kernel_primitives, [&](Primitive primitive) { return !calls_of(module, primitive).empty(); });
}

}  // namespace

std::string lower(Module& module, const Context& context) {
  const Options& options = context.options;
  Machine& machine = context.machine;
  passes::Runner& runner = context.runner;
  const auto on_each_function = [&](StringRef name, function_ref<void(Function&)> pass) {
    for (Function* function : definitions(module)) runner.run(name, *function, pass);
  };
  const auto strip_lines = [&] {
    runner.run("strip-debug-info", module, [&](auto& unit) { strip_debug_info(unit, options); });
  };
  Contents contents;
  Functions library;

  runner.run("lower-traps", module, lower_traps);
  runner.run("retarget-amdgpu", module, [&](auto& unit) { contents = retarget_amdgpu(unit, options, machine); });
  runner.run("place-variables", module, [&](auto& unit) { contents.variables = place_variables(unit); });
  runner.run("list-child-kernels", module, [&](auto& unit) { list_child_kernels(unit, contents); });
  on_each_function("adapt-atomics", adapt_atomics);
  on_each_function("clamp-shifts", clamp_shifts);
  on_each_function("convert-nans", convert_nans);
  runner.run("lower-managed-variables", module, [&](auto& unit) { lower_managed_variables(unit, contents); });
  runner.run("lower-kernel-primitives", module, [&](auto& unit) { lower_kernel_primitives(unit, contents, machine); });
  // Lines slow the optimiser down, but a refusal needs them.
  if (!may_be_refused(module)) strip_lines();
  runner.run("schedule-lanes", module, [&](auto& unit) { schedule_lanes(unit, contents, options, machine); });
  runner.run("link-device-libraries", module,
             [&](auto& unit) { library = link_device_libraries(unit, options, machine); });
  runner.run("set-denormal-modes", module, [&](auto& unit) { set_denormal_modes(unit, library); });
  if (!options.debug) {
    on_each_function("use-dot-products", [&](Function& function) { use_dot_products(function, machine); });
    runner.run("use-matrix-units", module, [&](auto& unit) { use_matrix_units(unit, library, options, machine); });
  }
  if (options.debug ||
      !runner.run("optimise-amdgpu", module, [&](auto& unit) { optimise_amdgpu(unit, library, machine); })) {
    runner.run("inline-device-libraries", module, [&](auto& unit) { inline_device_libraries(unit, library, machine); });
  } else {
    runner.run("inline-slow-products", module, [&](auto& unit) { inline_slow_products(unit, options, machine); });
  }
  if (!options.debug) {
    on_each_function("use-saturating-conversions", use_saturating_conversions);
    on_each_function("keep-lone-atomics-simple", keep_lone_atomics_simple);
    on_each_function("keep-lanes-in-step", keep_lanes_in_step);
    on_each_function("keep-half-roundings", keep_half_roundings);
  }
  report_refusals(module);
  strip_lines();
  runner.run("account-for-shared-memory", module,
             [&](auto& unit) { account_for_shared_memory(unit, contents, options); });
  return describe(contents);
}

std::string emit_object(Module& module, const Context& context) {
  if (std::getenv("CUFERRY_AMD_PRINT")) errs() << module;
  if (verifyModule(module, &errs())) throw Failure("internal error: the AMD back end made invalid code");
  SmallString<0> object;
  raw_svector_ostream stream(object);
  fail_on(context.machine.emit(module, stream));
  return std::string(object);
}

}  // namespace cuferry::lowering::amd
