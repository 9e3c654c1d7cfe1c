// release-locks: ptxas may move a store below the place where a warp gathers for a barrier. If that store releases a
// lock for which other lanes spin, they never come. It does not move an atomic so. This pass assumes that LLVM has
// finished moving accesses. In a function with a barrier or a warp operation, a store to the word on which a loop has
// spun becomes an exchange, which writes the same.
//
//   while (atomicCAS(lock, 0, 1)) {}; ...; *lock = 0; __syncthreads();   ->   ...; atomicExch(lock, 0); ...

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool gathers_warp(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call && call->isConvergent();
}

bool takes_lock(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return update ? update->getOperation() == AtomicRMWInst::Xchg && !update->use_empty()
                : isa<AtomicCmpXchgInst>(instruction);
}

}  // namespace

bool release_locks(Function& function, FunctionAnalysisManager& analyses) {
  if (none_of(instructions(function), takes_lock) || none_of(instructions(function), gathers_warp)) return false;
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  SmallPtrSet<const Value*, 4> locks;
  for (const Instruction& instruction : instructions(function)) {
    if (takes_lock(instruction) && loops[instruction.getParent()])
      locks.insert(instruction.getOperand(0)->stripPointerCasts());
  }
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (!store || store->isAtomic() || !locks.contains(store->getPointerOperand()->stripPointerCasts())) continue;
    Value* value = store->getValueOperand();
    if (!value->getType()->isIntegerTy(32) && !value->getType()->isIntegerTy(64)) continue;
    IRBuilder<>(store).CreateAtomicRMW(AtomicRMWInst::Xchg, store->getPointerOperand(), value, {},
                                       AtomicOrdering::Monotonic);
    store->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
