// Effects spread from callees to callers until nothing changes.
#include "lowering/cpu/analysis/effects.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool is_zero(const Value* value) { return isa<Constant>(value) && cast<Constant>(value)->isNullValue(); }

unsigned primitive_effects(Primitive primitive, const CallInst& call) {
  switch (primitive) {
    case Primitive::shuffle:
    case Primitive::ballot:
    case Primitive::match:
    case Primitive::active_mask:
    case Primitive::warp_sync:
    case Primitive::barrier_arrive:
      return effect_suspends | effect_warp;
    case Primitive::barrier:
    case Primitive::barrier_count:
      return is_zero(call.getArgOperand(0)) && is_zero(call.getArgOperand(1)) ? effect_suspends
                                                                              : effect_suspends | effect_warp;
    case Primitive::grid_sync:
      return effect_suspends | effect_waits_for_blocks;
    case Primitive::sleep:
      return effect_polls;
    case Primitive::exit:
      return effect_suspends;
    default:
      return 0;
  }
}

}  // namespace

bool waits_at_barrier(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  return primitive == Primitive::barrier || primitive == Primitive::barrier_count;
}

bool suspends_gang(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  return is_marker(instruction, Marker::suspend) || primitive == Primitive::barrier ||
         primitive == Primitive::barrier_arrive || primitive == Primitive::barrier_count ||
         primitive == Primitive::grid_sync;
}

bool is_numbered_step(const Instruction& instruction) {
  const auto* wait =
      is_marker(instruction, Marker::suspend) ? dyn_cast<ConstantInt>(instruction.getOperand(0)) : nullptr;
  return wait && wait->getZExtValue() >> abi::step_number_shift;
}

bool is_warp_step(const Instruction& instruction) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  return address && instruction.isVolatile() && !instruction.isAtomic() &&
         !isa<AllocaInst>(getUnderlyingObject(address));
}

SmallVector<Instruction*> find_warp_steps(Function& function) {
  SmallVector<Instruction*> steps;
  for (BasicBlock& block : function) {
    // Lanes also meet between a volatile store and whatever may read it.
    bool stored = false;
    for (Instruction& instruction : block) {
      const bool is_step = is_warp_step(instruction);
      if (!is_step && !(stored && (instruction.mayReadFromMemory() || instruction.isTerminator()))) continue;
      steps.push_back(&instruction);
      stored = is_step && isa<StoreInst>(instruction);
    }
  }
  return steps;
}

bool reads_rows(Function& body) {
  return any_of(instructions(body), [](const Instruction& call) {
    return called_primitive(call) == Primitive::thread_index && !is_zero(call.getOperand(0));
  });
}

bool reads_row_length(Function& body) {
  return any_of(instructions(body), [](const Instruction& call) {
    return called_primitive(call) == Primitive::block_size && is_zero(call.getOperand(0));
  });
}

bool is_indirect(const CallBase& call) {
  return !isa<Function>(call.getCalledOperand()) && !call.hasFnAttr(Attribute::NoCallback);
}

unsigned own_effects(const Instruction& instruction) {
  if (is_warp_step(instruction))
    return effect_warp | effect_suspends | (isa<LoadInst>(instruction) ? effect_polls : 0U);
  if (instruction.isAtomic()) return isa<FenceInst>(instruction) || !instruction.use_empty() ? effect_polls : 0U;
  if (const auto primitive = called_primitive(instruction)) {
    return primitive_effects(*primitive, cast<CallInst>(instruction));
  }
  if (calls_warp_function(instruction)) return effect_suspends | effect_warp;
  if (!is_marker(instruction, Marker::suspend)) return 0;
  const auto* wait = dyn_cast<ConstantInt>(instruction.getOperand(0));
  const bool yields = wait && (wait->getZExtValue() & (abi::wait_spin | abi::wait_yield));
  return yields ? effect_suspends | effect_waits_for_blocks : effect_suspends;
}

Effects::Effects(Module& module) {
  DenseMap<const Function*, SmallVector<const Function*>> callers;
  const auto add_call = [&](const Function* caller, Function* callee) {
    if (callees_[caller].insert(callee)) callers[callee].push_back(caller);
  };
  SmallVector<const Function*> changed;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    if (function.hasAddressTaken()) add_call(nullptr, &function);
    unsigned own = 0;
    for (const Instruction& instruction : instructions(function)) {
      own |= own_effects(instruction);
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (!call) continue;
      auto* callee = dyn_cast<Function>(call->getCalledOperand());
      if (callee ? !callee->isDeclaration() : is_indirect(*call)) add_call(&function, callee);
    }
    effects_[&function] = own;
    changed.push_back(&function);
  }
  while (!changed.empty()) {
    const Function* callee = changed.pop_back_val();
    const unsigned spread = effects_.lookup(callee);
    for (const Function* caller : callers[callee]) {
      if (spread & ~effects_[caller]) changed.push_back(caller);
      effects_[caller] |= spread;
    }
  }
}

unsigned Effects::of(const Instruction& instruction) const {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (!call) return own_effects(instruction);
  const auto* callee = dyn_cast<Function>(call->getCalledOperand());
  return own_effects(instruction) | (callee || is_indirect(*call) ? effects_.lookup(callee) : 0);
}

SetVector<Function*> Effects::reachable_from(Function& root) const {
  SetVector<Function*> reached;
  reached.insert(&root);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const auto found = callees_.find(reached[i]);
    if (found != callees_.end()) reached.insert_range(found->second);
  }
  reached.remove(nullptr);
  return reached;
}

}  // namespace cuferry::lowering::cpu
