// narrow-atomic-scopes: one core runs a whole block, and changes gangs only where they suspend. So an atomic on shared
// memory needs no lock, and a fence within the block needs no instruction. This pass leaves those with the scope
// `singlethread`, and every other atomic with the system's. A pointer counts as shared only if all its origins are.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/optimise/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void narrow_atomic_scopes(Function& function) {
  const SyncScope::ID block_scope = function.getContext().getOrInsertSyncScopeID("block");
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.isAtomic()) continue;
    const bool stays_in_block = isa<FenceInst>(instruction)
                                    ? getAtomicSyncScopeID(&instruction) == block_scope
                                    : is_shared(*instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0));
    setAtomicSyncScopeID(&instruction, stays_in_block ? SyncScope::SingleThread : SyncScope::System);
  }
}

}  // namespace cuferry::lowering::cpu
