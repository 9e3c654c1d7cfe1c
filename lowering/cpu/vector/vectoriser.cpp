// Prepares a copy of the body, plans it, and emits vector code in its place.
#include "lowering/cpu/vector/vectoriser.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/grid_strides.hpp"
#include "lowering/cpu/shared_memory.hpp"
#include "lowering/cpu/unsynchronised_reads.hpp"
#include "lowering/cpu/vector/addresses.hpp"
#include "lowering/cpu/vector/divided_warps.hpp"
#include "lowering/cpu/vector/emitter.hpp"
#include "lowering/cpu/vector/lockstep.hpp"
#include "lowering/cpu/vector/preparation.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Instructions times lanes.
constexpr unsigned compact_from = 16'000;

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
  return any_of(instructions(body), [](const Instruction& step) {
    return suspends_gang(step) && called_primitive(step) && (own_effects(step) & effect_warp);
  });
}

// False if the lanes of a warp may have to wait for each other, which needs `warps_divide`.
bool translate(Translation& translation, bool warps_divide, const Options& options, Target& target) {
  Function& function = *translation.function;
  abi::Program& facts = translation.facts;
  Style style{.width = facts.width,
              .has_mask_registers = (translation.traits & abi::trait_avx512) || target.has("avx512bw"),
              .spans_rows = (translation.traits & abi::trait_spans_rows) != 0,
              .in_tiles = reads_rows(function) && uses_shared_memory(function),
              .sweeps = (translation.traits & abi::trait_wide) != 0,
              .compact = false};
  if (translation.traits & abi::trait_avx512) function.addFnAttr("target-cpu", "x86-64-v4");
  if (style.spans_rows) look_up_thread_indices(function);
  if (warps_divide) let_warps_divide(function, options.warp_size);
  expand_for_lanes(function, facts.width, options.warp_size);
  target.run("scalarizer<load-store>", function);
  facts.local_bytes = widen_private_arrays(function, facts.width);
  flatten_indices(function);
  target.run("instcombine<no-verify-fixpoint>,early-cse,lower-switch,loop-simplify", function);
  expose_quotients(function);
  pace_grid_strides(function, facts.width);
  if (any_of(instructions(function), suspends_gang)) share_addresses(function);
  shape_control_flow(function);
  target.run("dce,fix-irreducible,loop-simplify,lcssa", function);

  style.compact = function.getInstructionCount() * facts.width > compact_from;
  const auto is_sound = [&](Plan& plan) {
    const bool splits = find_splits(plan, warps_divide);
    return !facts.whole_warps || warps_divide || (!splits && !meets_across_branches(plan));
  };
  Plan plan(function, style, false);
  if (!is_sound(plan)) return false;
  // Masks weigh most in a short kernel, where a second copy also costs least.
  constexpr unsigned short_kernel = 250;
  std::optional<Plan> hopeful;
  if (function.getInstructionCount() < short_kernel && !warps_divide) {
    hopeful.emplace(function, style, true);
    if (!is_sound(*hopeful)) hopeful.reset();
  }
  emit_lanes(function, plan, hopeful ? &*hopeful : nullptr);
  // In closed form, what a loop leaves for after a barrier is saved once and not in every round.
  target.run("mem2reg,instsimplify,adce,lcssa", function);
  return true;
}

}  // namespace

bool reads_rows(Function& body) {
  return any_of(instructions(body), [](const Instruction& call) {
    return called_primitive(call) == Primitive::thread_index && !cast<ConstantInt>(call.getOperand(0))->isZero();
  });
}

unsigned choose_width(Function& body, std::uint64_t traits, const Effects& effects, const Options& options,
                      const Target& target) {
  if (effects.of(body) & effect_warp) return options.warp_size;
  if (traits & abi::trait_narrow) return narrow_width;
  if (traits & abi::trait_wide) return 64;
  if (!reads_rows(body) && may_read_neighbours_writes(body)) return options.warp_size;
  // Two registers a value hide the latency of a chain of operations. A long kernel has other work to overlap, and
  // would only spill more and take longer to compile.
  constexpr unsigned long_kernel = 1000;
  const bool has_long_registers = (traits & abi::trait_avx512) || target.has("avx512f");
  return has_long_registers || body.getInstructionCount() < long_kernel ? 16 : narrow_width;
}

Expected<Translation> vectorise(Function& body, std::uint64_t traits, const Effects& effects, const Options& options,
                                Target& target) {
  if (const char* obstacle = find_obstacle(body, effects)) return createStringError(obstacle);
  Translation translation{.traits = traits};
  translation.facts.whole_warps = (effects.of(body) & effect_warp) != 0;
  translation.facts.polls = (effects.of(body) & effect_waits_for_blocks) != 0;
  translation.facts.width = choose_width(body, traits, effects, options, target);
  for (const bool warps_divide : {false, true}) {
    if (warps_divide && has_named_barrier(body)) break;
    ValueToValueMapTy copies;
    translation.function = CloneFunction(&body, copies);
    translation.function->setName(body.getName() + ".lanes");
    if (translate(translation, warps_divide, options, target)) return translation;
    translation.function->eraseFromParent();
  }
  return createStringError("it has named barriers, and lanes of a warp that may have to wait for each other");
}

}  // namespace cuferry::lowering::cpu
