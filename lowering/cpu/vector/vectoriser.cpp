// vectorise: prepares a copy of a kernel's body, plans the lanes' way through it, and emits vector code in its place.
// It assumes nothing of the kernel, and refuses one that it cannot do. Without it a kernel has only its scalar variant.
#include "lowering/cpu/vector/vectoriser.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include <optional>

#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/private_sums.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/cpu/optimise/linear_time.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/cpu/vector/emitter.hpp"
#include "lowering/cpu/vector/matrix/passes.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/cpu/vector/reconvergence.hpp"
#include "lowering/cpu/vector/warp_calls.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// So few lanes may be at work, or so much is done lane by lane, that only a trial can tell which variant is faster.
bool may_lose_to_scalar(const Plan& plan) {
  double work = 0;
  double scattered = 0;
  for (const BasicBlock* block : plan.order.blocks) {
    const Loop* loop = plan.order.loops[block];
    if (loop && loop->isLoopExiting(block) && !plan.shapes.of(block->getTerminator()->getOperand(0)).is_linear())
      return true;
    const double weight = cost::weight_of(*block, plan.order.loops);
    for (const Instruction& instruction : *block) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      work += weight;
      if (address && !plan.shapes.of(address).is_linear()) scattered += weight;
    }
  }
  return cost::scattered_access * scattered > work;
}

const char* find_obstacle(Function& body, const Effects& effects) {
  for (const Instruction& instruction : instructions(body)) {
    if (effects.of(instruction) & ~own_effects(instruction) & effect_suspends) {
      return "a recursive or indirect call waits for other threads";
    }
    const auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable && !variable->isStaticAlloca()) return "it uses alloca()";
    if (called_primitive(instruction) == Primitive::thread_index && !isa<ConstantInt>(instruction.getOperand(0))) {
      return "it indexes threadIdx with a variable";
    }
  }
  return nullptr;
}

// Such a barrier counts warps, and the scheduler would count each part of a split one.
bool has_named_barrier(Function& body) {
  return any_of(instructions(body), [](const Instruction& instruction) {
    return suspends_gang(instruction) && called_primitive(instruction) && (own_effects(instruction) & effect_warp);
  });
}

void add_copies_for_full_gangs(Variant& variant, const Style& style, const Context& context) {
  Function& function = *variant.function;
  if (variant.length < cost::longest_speculated_kernel) {
    context.runner.run("speculate-inner-block", function, [&](auto& unit) {
      variant.has_inner_copy = speculate_inner_block(unit, style);
      if (!variant.has_inner_copy) return;
      context.machine.run("instsimplify,simplifycfg,lower-switch", unit);
      shape_control_flow(unit, context.machine);
    });
  }
  if (variant.length * style.width > cost::compact_from) return;
  context.runner.run("peel-full-iterations", function, [&](auto& unit) {
    if (peel_full_iterations(unit, style)) shape_control_flow(unit, context.machine);
  });
}

void prepare(Variant& variant, const Style& style, bool warps_divide, const Context& context) {
  const unsigned warp_size = context.options.warp_size;
  Machine& machine = context.machine;
  passes::Runner& runner = context.runner;
  Function& function = *variant.function;
  if (variant.traits & abi::trait_extended) allow_extensions(machine, function);
  // In a kernel that reads only threadIdx.x, every row does the same, so a warp's rows have nothing to say.
  const bool holds_warp = variant.facts.whole_warps || (style.width >= warp_size && !reads_rows(function));
  if (!holds_warp) runner.run("step-gangs", function, step_gangs);
  if (style.spans_rows) runner.run("look-up-thread-indices", function, look_up_thread_indices);
  if (warps_divide) {
    const bool keeps_routines = runner.allows("keep-fragments-in-memory") && runner.allows("meet-at-matrices");
    runner.run("divide-warps", function, [&](auto& unit) { divide_warps(unit, warp_size, keeps_routines); });
  }
  runner.run("expand-for-lanes", function,
             [&](auto& unit) { expand_for_lanes(unit, variant.facts.whole_warps, warp_size, machine); });
  runner.run("join-half-pairs", function, [&](auto& unit) { join_half_pairs(unit, machine); });
  runner.run("widen-private-arrays", function,
             [&](auto& unit) { variant.facts.local_bytes = widen_private_arrays(unit, style.width, runner); });
  runner.run("flatten-indices", function, flatten_indices);
  runner.run("canonicalise", function, [&](auto& unit) { canonicalise(unit, machine); });
  runner.run("expose-quotients", function, expose_quotients);
  runner.run("pace-grid-strides", function, [&](auto& unit) { pace_grid_strides(unit, style.width); });
  runner.run("prefetch-rows", function, [&](auto& unit) { prefetch_rows(unit, style.width); });
  if (any_of(instructions(function), suspends_gang)) runner.run("share-addresses", function, share_addresses);
  runner.run("join-products", function, join_products);
  runner.run("keep-fragments-in-memory", function, [&](auto& unit) {
    variant.facts.local_bytes = keep_fragments_in_memory(unit, variant.facts.local_bytes, warps_divide);
  });
  if (warps_divide) {
    runner.run("meet-at-matrices", function,
               [&](auto& unit) { variant.facts.local_bytes = meet_at_matrices(unit, variant.facts.local_bytes); });
  }
  runner.run("shape-control-flow", function, [&](auto& unit) { shape_control_flow(unit, machine); });
  variant.length = function.getInstructionCount();
  if (!warps_divide) add_copies_for_full_gangs(variant, style, context);
}

// False if `must_stay_whole`, and the lanes of a warp may have to wait for each other.
bool plan_and_emit(Variant& variant, Style style, bool warps_divide, bool must_stay_whole, const Context& context) {
  Function& function = *variant.function;
  style.compact = variant.length * style.width > cost::compact_from;
  const auto is_sound = [&](Plan& plan) {
    const bool splits = find_splits(plan, warps_divide);
    const bool converges = find_convergence(plan);
    return !must_stay_whole || (!splits && !converges);
  };
  Plan plan(function, style, false);
  if (!is_sound(plan)) return false;
  variant.may_lose_to_scalar = may_lose_to_scalar(plan);
  std::optional<Plan> speculative;
  if (variant.length < cost::longest_speculated_kernel && !warps_divide && !style.is_full && !variant.has_inner_copy) {
    speculative.emplace(function, style, true);
    if (!is_sound(*speculative) || !context.runner.choose("speculate-all-active", function)) speculative.reset();
  }
  emit_lanes(function, plan, speculative ? &*speculative : nullptr, context.runner);
  // In closed form, what a loop leaves for after a barrier is saved once and not in every iteration.
  run_in_linear_time(context.machine, "instsimplify,adce", function);
  context.machine.run("lcssa", function);
  return true;
}

void add_vector_forms(const Variant& caller, const Style& callers_style, const Context& context) {
  const Style style{
      .width = callers_style.width, .has_mask_registers = callers_style.has_mask_registers, .is_full = true};
  for (const CallInst* call : instructions_of<CallInst>(*caller.function)) {
    if (!calls_warp_function(*call) || has_matrix_routine(*call)) continue;
    Function& callee = *call->getCalledFunction();
    if (callee.getParent()->getFunction(name_of_vector_form(callee, style))) continue;
    Variant form{.traits = caller.traits & abi::trait_extended};
    form.function = outline_vector_form(callee, style);
    form.facts.whole_warps = true;
    prepare(form, style, false, context);
    plan_and_emit(form, style, false, false, context);
  }
}

}  // namespace

Expected<Variant> vectorise(Function& body, Variant variant, const Effects& effects, const Context& context) {
  if (const char* obstacle = find_obstacle(body, effects)) return createStringError(obstacle);
  const Style style{.width = variant.facts.width,
                    .has_mask_registers = has_mask_registers(context.machine, variant.traits),
                    .spans_rows = (variant.traits & abi::trait_spans_rows) != 0,
                    .in_tiles = reads_rows(body) && uses_shared_memory(body),
                    .is_wide = (variant.traits & abi::trait_wide) != 0,
                    .adds_only_words = adds_only_words(body)};
  for (const bool warps_divide : {false, true}) {
    if (warps_divide && has_named_barrier(body)) break;
    ValueToValueMapTy copies;
    variant.has_inner_copy = false;
    variant.function = CloneFunction(&body, copies);
    variant.function->setName(body.getName() + ".lanes");
    prepare(variant, style, warps_divide, context);
    add_vector_forms(variant, style, context);
    const bool must_stay_whole = (effects.of(body) & effect_warp) && !warps_divide;
    bool is_sound = true;
    context.runner.run("emit-lanes", *variant.function, [&](Function&) {
      is_sound = plan_and_emit(variant, style, warps_divide, must_stay_whole, context);
    });
    if (is_sound) {
      context.runner.run("narrow-repeats", *variant.function, [&](auto& unit) { narrow_repeats(unit, style.width); });
      return variant;
    }
    variant.function->eraseFromParent();
  }
  return createStringError("it has named barriers, and lanes of a warp that may have to wait for each other");
}

}  // namespace cuferry::lowering::cpu
