// privatise-atomics: cores would fight over the cache line of a total or a histogram, so each adds in a table of its
// own and publishes it when it has run its last block. This pass assumes the body of a kernel, with packed parameters.
// It takes only relaxed additions to global memory whose results are unused, and only in a kernel with no fence,
// volatile access, ordered atomic or opaque call. Then nothing orders an addition before what other blocks do. Its own
// block may look at the sum, so each access that may come later first publishes the table if its address is among those
// in it. The additions are left marked with their scope, for lower-privatised-atomics.
//
//   atomicAdd(p, 1);             table[p] += 1;
//   __syncthreads();      ->     __syncthreads();
//   x = *q;                      if (table covers q) publish(); x = *q;
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/private_sums.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool may_privatise(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update || !update->use_empty() || update->getOrdering() != AtomicOrdering::Monotonic) return false;
  const Type* type = update->getType();
  const bool adds = update->getOperation() == AtomicRMWInst::Add
                        ? type->isIntegerTy(32) || type->isIntegerTy(64)
                        : update->getOperation() == AtomicRMWInst::FAdd && (type->isFloatTy() || type->isDoubleTy());
  return adds && comes_only_from(update->getPointerOperand(), is_global_object);
}

// Any barrier or warp operation, also one that does not wait, such as bar.arrive.
bool orders_threads(const Instruction& instruction) {
  return called_primitive(instruction) && (own_effects(instruction) & effect_suspends);
}

// Whether it may look at global memory in a way that no check of one address covers.
bool is_opaque(const Instruction& instruction) {
  if (own_effects(instruction) & (effect_polls | effect_waits_for_blocks)) return true;
  if (instruction.isAtomic() && !isa<AtomicRMWInst>(instruction)) return true;
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return update->getOrdering() != AtomicOrdering::Monotonic;
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return false;
  if (const auto primitive = called_primitive(*call)) {
    return is_contained({Primitive::printf, Primitive::free, Primitive::runtime_call}, *primitive);
  }
  if (isa<AssumeInst, NoAliasScopeDeclInst>(call) || call->doesNotAccessMemory()) return false;
  return !isa<IntrinsicInst>(call) || any_of(call->args(), [](const Value* argument) {
    return argument->getType()->isPointerTy() && may_be_global(argument);
  });
}

Value* accessed_address(Instruction& instruction) {
  return isa<AtomicRMWInst>(instruction) ? instruction.getOperand(0) : getLoadStorePointerOperand(&instruction);
}

SmallVector<Instruction*> find_later(Function& body, function_ref<bool(const Instruction&)> is_start) {
  df_iterator_default_set<BasicBlock*> later;
  for (BasicBlock& block : body) {
    if (none_of(block, is_start)) continue;
    for (BasicBlock* next : successors(&block)) for_each(depth_first_ext(next, later), [](BasicBlock*) {});
  }
  SmallVector<Instruction*> steps;
  for (BasicBlock& block : body) {
    bool is_later = later.contains(&block);
    for (Instruction& instruction : block) {
      if (is_later) steps.push_back(&instruction);
      is_later |= is_start(instruction);
    }
  }
  return steps;
}

SmallVector<Instruction*> find_later_accesses(Function& body) {
  SmallVector<Instruction*> accesses = find_later(body, may_privatise);
  // A thread that adds and then meets others tells them all, at whichever barrier they are.
  if (any_of(accesses, [](const Instruction* instruction) { return orders_threads(*instruction); })) {
    accesses = find_later(
        body, [](const Instruction& instruction) { return may_privatise(instruction) || orders_threads(instruction); });
  }
  erase_if(accesses, [](Instruction* instruction) {
    const Value* address = accessed_address(*instruction);
    return !address || may_privatise(*instruction) || !may_be_global(address);
  });
  return accesses;
}

void publish_before(Instruction& access) {
  IRBuilder<> builder(&access);
  Type* number = builder.getInt64Ty();
  Value* sums = private_table(builder);
  Value* address = builder.CreatePtrToInt(accessed_address(access), number);
  Value* offset = builder.CreateSub(address, load_field(builder, number, sums, offsetof(abi::PrivateSums, lowest)));
  Value* is_among = builder.CreateICmpULT(offset, load_field(builder, number, sums, offsetof(abi::PrivateSums, span)));
  call_seldom(builder, is_among, offsetof(abi::PrivateSums, publish));
}

}  // namespace

void privatise_atomics(Function& body) {
  if (none_of(instructions(body), may_privatise) || any_of(instructions(body), is_opaque)) return;
  const SmallVector<Instruction*> accesses = find_later_accesses(body);
  const auto is_wide = [&](Instruction* access) {
    Type* type = isa<StoreInst>(access) ? access->getOperand(0)->getType() : access->getType();
    return body.getDataLayout().getTypeStoreSize(type) > abi::private_margin;
  };
  if (accesses.size() > cost::most_checked_accesses || any_of(accesses, is_wide)) return;
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(body)) {
    if (may_privatise(*update)) update->setSyncScopeID(private_scope(body.getContext()));
  }
  for (Instruction* access : accesses) publish_before(*access);
}

}  // namespace cuferry::lowering::cpu
