// strengthen-atomics: CUDA's atomics are relaxed, yet programs take a lock or a ticket with one and then read the data,
// as a GPU allows. This pass assumes that atomics within a block have a scope of their own, and that no later pass
// looks for relaxed ones. It leaves every other atomic acquiring what it loads, and releasing what it stores.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "lowering/compat/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void strengthen_atomics(Function& function) {
  using enum AtomicOrdering;
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.isAtomic() || getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      load->setOrdering(getMergedAtomicOrdering(load->getOrdering(), Acquire));
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      store->setOrdering(getMergedAtomicOrdering(store->getOrdering(), Release));
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      update->setOrdering(getMergedAtomicOrdering(update->getOrdering(), AcquireRelease));
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      exchange->setSuccessOrdering(getMergedAtomicOrdering(exchange->getSuccessOrdering(), AcquireRelease));
      exchange->setFailureOrdering(getMergedAtomicOrdering(exchange->getFailureOrdering(), Acquire));
    }
  }
}

}  // namespace cuferry::lowering::cpu
