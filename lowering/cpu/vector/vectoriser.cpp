// Prepares a copy of the body, plans it, and emits vector code in its place.
#include "lowering/cpu/vector/vectoriser.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/vector/emitter.hpp"
#include "lowering/cpu/vector/lockstep.hpp"
#include "lowering/cpu/vector/prefetching.hpp"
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

// Two registers a value hide the latency of a chain of operations. A long kernel has other work to overlap, and
// would only spill more and take longer to compile.
unsigned choose_width(const Function& body, const Target& target) {
  constexpr unsigned long_kernel = 1000;
  return target.has("avx512f") || body.getInstructionCount() < long_kernel ? 16 : 8;
}

}  // namespace

Expected<Translation> vectorise(Function& body, const Effects& effects, const Options& options, Target& target) {
  if (const char* obstacle = find_obstacle(body, effects)) return createStringError(obstacle);
  ValueToValueMapTy copies;
  Translation translation{CloneFunction(&body, copies)};
  Function& function = *translation.function;
  function.setName(body.getName() + ".lanes");
  abi::Program& facts = translation.facts;
  facts.whole_warps = (effects.of(body) & effect_warp) != 0;
  facts.polls = (effects.of(body) & effect_waits_for_blocks) != 0;
  facts.width = facts.whole_warps ? options.warp_size : choose_width(body, target);

  expand_for_lanes(function, facts.width, options.warp_size);
  target.run("scalarizer<load-store>", function);
  facts.local_bytes = widen_private_arrays(function, facts.width);
  target.run("instcombine<no-verify-fixpoint>,early-cse,lower-switch", function);
  shape_control_flow(function);
  target.run("fix-irreducible,loop-simplify,lcssa", function);

  prefetch_grid_strides(function);

  const Style style{facts.width, target.has("avx512bw"), function.getInstructionCount() * facts.width > compact_from};
  Plan plan(function, style, false);
  if (const char* obstacle = check_lockstep(plan, facts.whole_warps)) {
    function.eraseFromParent();
    return createStringError(obstacle);
  }
  // Masks weigh most in a short kernel, where a second copy also costs least.
  constexpr unsigned short_kernel = 250;
  std::optional<Plan> hopeful;
  if (function.getInstructionCount() < short_kernel) {
    hopeful.emplace(function, style, true);
    if (check_lockstep(*hopeful, facts.whole_warps)) hopeful.reset();
  }
  emit_lanes(function, plan, hopeful ? &*hopeful : nullptr);
  // In closed form, what a loop leaves for after a barrier is saved once and not in every round.
  target.run("mem2reg,instsimplify,adce,lcssa", function);
  return translation;
}

}  // namespace cuferry::lowering::cpu
