// The passes of the back end, in order. docs/internals/back-ends.md describes the variants that it makes.
#include "lowering/cpu/backend.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <cstdlib>
#include <optional>

#include "lowering/common/passes.hpp"
#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/emit/object_code.hpp"
#include "lowering/cpu/emit/passes.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/cpu/variants.hpp"
#include "lowering/cpu/vector/matrix/passes.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// CUFERRY_CPU_LOWERING is a list of `scalar`, `explain` and `print`.
bool is_switched_on(StringRef word) {
  const char* setting = std::getenv("CUFERRY_CPU_LOWERING");
  return setting && StringRef(setting).contains(word);
}

bool has_indirect_calls(Function& function) {
  return any_of(instructions_of<CallBase>(function), [](const CallBase* call) { return is_indirect(*call); });
}

class Pipeline {
 public:
  Pipeline(Module& module, const Context& context)
      : module_(module),
        context_(context),
        options_(context.options),
        machine_(context.machine),
        runner_(context.runner) {}

  void run() {
    adopt();
    optimise_threads();
    add_yields();
    if (has_weak_memory_order(machine_)) on_each_function("fence-volatile-accesses", fence_volatile_accesses);
    for (Kernel& kernel : kernels_) describe_scalar_variant(kernel);
    on_each_function("realign-allocas", realign_allocas);
    // A debugger would leave the function at each step of a warp.
    if (!options_.debug) specialise(!options_.sanitize_address && !is_switched_on("scalar"));
    on_each_function("lower-byte-permutes", [&](auto& unit) { lower_byte_permutes(unit, machine_); });
    on_each_function("lower-dot-products", [&](auto& unit) { lower_dot_products(unit, machine_); });
    on_each_function("lower-half-arithmetic", [&](auto& unit) { lower_half_arithmetic(unit, machine_); });
    runner_.run("place-shared-variables", module_,
                [&](auto& unit) { place_shared_variables(unit, kernels_, options_); });
    make_state_machines();
    finish();
  }

 private:
  void on_each_function(StringRef name, function_ref<void(Function&)> pass) {
    for (Function* function : definitions(module_)) runner_.run(name, *function, pass);
  }

  void adopt() {
    runner_.run("strip-debug-info", module_, [&](auto& unit) { strip_debug_info(unit, options_); });
    runner_.run("retarget", module_, [&](auto& unit) { retarget(unit, machine_); });
    runner_.run("merge-dynamic-shared", module_, [](auto& unit) { merge_dynamic_shared(unit); });
    runner_.run("expose-variables", module_, expose_variables);
    runner_.run("pack-parameters", module_, [&](auto& unit) { kernels_ = pack_parameters(unit, options_); });
    on_each_function("keep-byte-permutes", keep_byte_permutes);
    on_each_function("keep-dot-products", keep_dot_products);
    on_each_function("keep-half-arithmetic", keep_half_arithmetic);
    on_each_function("clamp-shifts", clamp_shifts);
    on_each_function("bound-indices", [&](auto& unit) { bound_indices(unit, options_); });
  }

  void inline_and_simplify(bool is_first) {
    runner_.run("inline-calls", module_, [&](auto& unit) { inline_calls(unit, machine_, is_first); });
    on_each_function("rotate-loops", [&](auto& unit) { rotate_loops(unit, machine_); });
    on_each_function("limit-unrolling", limit_unrolling);
    on_each_function("simplify-threads", [&](auto& unit) { simplify_threads(unit, machine_); });
  }

  void optimise_threads() {
    if (options_.debug) {
      runner_.run("inline-calls", module_, [&](auto& unit) { machine_.run("always-inline,globaldce", unit); });
    } else {
      const bool had_indirect_calls = any_of(module_, has_indirect_calls);
      inline_and_simplify(true);
      // Some have become direct.
      if (had_indirect_calls) inline_and_simplify(false);
    }
    on_each_function("expand-conversions", expand_conversions);
    on_each_function("narrow-atomic-scopes", narrow_atomic_scopes);
  }

  void add_yields() {
    const Effects effects(module_);
    on_each_function("pause-before-late-writes", pause_before_late_writes);
    on_each_function("insert-yields", [&](auto& unit) { insert_yields(unit, effects, machine_, options_.debug); });
    effects_.emplace(module_);
  }

  void describe_scalar_variant(Kernel& kernel) const {
    Function& body = *kernel.scalar.function;
    kernel.scalar.facts.width = 1;
    kernel.scalar.facts.polls = (effects_->of(body) & effect_waits_for_blocks) != 0;
    for (const AllocaInst* variable : instructions_of<AllocaInst>(body)) {
      kernel.facts.local_bytes += variable->getAllocationSize(body.getDataLayout()).value_or(TypeSize::getZero());
    }
  }

  void optimise_kernel(Function& body) {
    runner_.run("privatise-atomics", body, privatise_atomics);
    runner_.run("privatise-bins", body, privatise_bins);
    if (effects_->of(body) || uses_shared_memory(body)) return;
    runner_.run("interchange-grid-stride", body, [&](auto& unit) { interchange_grid_stride(unit, machine_); });
  }

  void specialise(bool for_speed) {
    for (Kernel& kernel : kernels_) {
      Function& body = *kernel.scalar.function;
      kernel.facts.blocks_merge =
          for_speed && runner_.allows("merge-blocks") && merge_blocks(body) && runner_.choose("merge-blocks", body);
      if (for_speed) optimise_kernel(body);
      runner_.run("keep-lockstep", body, [](auto& unit) { keep_lockstep(unit, cost::has_lockstep_for_free(unit)); });
    }
    if (for_speed) make_variants(module_, kernels_, context_, is_switched_on("explain"));
    for (const Kernel& kernel : kernels_) {
      // Rows that all do the same do not race.
      Function* body = kernel.scalar.function;
      if (body && (!body->hasOptNone() || reads_rows(*body)))
        runner_.run("step-racing-accesses", *body, step_racing_accesses);
    }
  }

  void make_state_machines() {
    DenseMap<const Function*, Role> roles;
    for (Kernel& kernel : kernels_) {
      for (const Variant* variant : kernel.variants()) {
        roles[variant->function] = variant == &kernel.scalar ? Role::scalar_kernel : Role::vector_kernel;
      }
    }
    for (Function* function : definitions(module_)) {
      const Role role = roles.try_emplace(function, Role::callee).first->second;
      if (role != Role::vector_kernel) runner_.run("insert-warp-steps", *function, insert_warp_steps);
      runner_.run("lower-primitives", *function,
                  [&](auto& unit) { lower_primitives(unit, options_, role != Role::callee); });
      runner_.run("lower-privatised-atomics", *function, lower_privatised_atomics);
    }
    SmallPtrSet<const Function*, 8> whole_blocks;
    for (Kernel& kernel : kernels_) {
      for (Variant* variant : kernel.variants()) {
        if (variant != &kernel.scalar) form_regions(*variant, runner_);
        if (variant->runs_whole_block) whole_blocks.insert(variant->function);
      }
    }
    const Effects effects(module_);
    DenseMap<const Function*, std::uint32_t> frames;
    on_each_function("make-resumable", [&](Function& unit) {
      if ((effects.of(unit) & effect_suspends) && !whole_blocks.contains(&unit))
        frames[&unit] = make_resumable(unit, roles[&unit], effects);
    });
    for (Kernel& kernel : kernels_) {
      for (Variant* variant : kernel.variants()) {
        if (variant != &kernel.scalar) variant->facts.frame_bytes = frames.lookup(variant->function);
      }
      if (!kernel.scalar.function || !frames.contains(kernel.scalar.function)) continue;
      // Enough for every function once, and for the first word of one more.
      constexpr std::uint32_t spare = 64;
      abi::Variant& facts = kernel.scalar.facts;
      for (const Function* function : effects.reachable_from(*kernel.scalar.function)) {
        facts.frame_bytes += frames.lookup(function);
        facts.recursive |= function != kernel.scalar.function && frames.contains(function);
      }
      if (facts.recursive) facts.frame_bytes += spare;
    }
  }

  void finish() {
    runner_.run("add-gang-parameter", module_, [&](auto& unit) { add_gang_parameter(unit, kernels_); });
    if (options_.debug) runner_.run("show-indices-to-debugger", module_, show_indices_to_debugger);
    runner_.run("make-gang-loops", module_, [&](auto&) {
      for (Kernel& kernel : kernels_) {
        for (Variant* variant : kernel.variants()) make_gang_loops(*variant, !options_.debug);
      }
    });
    on_each_function("unlock-atomics", unlock_atomics);
    if (has_weak_memory_order(machine_)) on_each_function("strengthen-atomics", strengthen_atomics);
    on_each_function("simplify-gangs", [&](Function& unit) {
      if (!options_.debug && !unit.hasOptNone()) simplify_gangs(unit, machine_);
    });
    on_each_function("guard-divisions", guard_divisions);
    runner_.run("define-matrix-routines", module_, [&](auto& unit) { define_matrix_routines(unit, machine_); });
    runner_.run("write-descriptor", module_, [&](auto& unit) { write_descriptor(unit, kernels_, options_, machine_); });
    if (options_.sanitize_address)
      runner_.run("add-address-checks", module_, [&](auto& unit) { add_address_checks(unit, machine_); });
  }

  Module& module_;
  const Context& context_;
  const Options& options_;
  Machine& machine_;
  passes::Runner& runner_;
  std::vector<Kernel> kernels_;
  std::optional<Effects> effects_;  // once loops have their yields
};

}  // namespace

void lower(Module& module, const Context& context) { Pipeline(module, context).run(); }

std::string emit_object(Module& module, const Context& context) {
  if (is_switched_on("print")) buffer_ostream(errs()) << module;
  if (verifyModule(module, &errs())) throw Failure("internal error: the CPU back end made invalid code");
  SmallString<0> object;
  raw_svector_ostream stream(object);
  fail_on(context.options.sanitize_address ? context.machine.emit(module, stream)
                                           : emit_side_by_side(module, context.machine, stream));
  return std::string(object);
}

}  // namespace cuferry::lowering::cpu
