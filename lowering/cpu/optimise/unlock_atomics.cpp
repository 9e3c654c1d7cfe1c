// unlock-atomics: an atomic update with the scope `singlethread` becomes a load and a store. This pass assumes that the
// lanes of a gang already take their turns at it, and that loops which poll already suspend. It leaves other scopes
// alone.
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void unlock_atomics(Function& function) {
  for (Instruction* instruction : instructions_of(function)) {
    if (!instruction->isAtomic() || getAtomicSyncScopeID(instruction) != SyncScope::SingleThread) continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(instruction)) {
      lowerAtomicRMWInst(update);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(instruction)) {
      lowerAtomicCmpXchgInst(exchange);
    }
  }
}

}  // namespace cuferry::lowering::cpu
