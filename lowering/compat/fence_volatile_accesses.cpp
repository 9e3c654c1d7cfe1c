// fence-volatile-accesses: a GPU does not load ahead of a branch, so programs wait for a volatile flag and then read
// the data, with no fence between. A processor with a weak memory order may read the data first. This pass assumes that
// one core runs a whole block, so that shared memory needs nothing. It leaves every other volatile load with a fence
// that acquires, and every other volatile store with one that releases, which is the order that x86 keeps by itself.
#include <llvm/IR/IRBuilder.h>

#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void fence_volatile_accesses(Function& function) {
  for (Instruction* access : instructions_of(function)) {
    if (!is_warp_step(*access) || is_shared(*getLoadStorePointerOperand(access))) continue;
    if (isa<LoadInst>(access)) {
      IRBuilder<>(access->getNextNode()).CreateFence(AtomicOrdering::Acquire);
    } else {
      IRBuilder<>(access).CreateFence(AtomicOrdering::Release);
    }
  }
}

}  // namespace cuferry::lowering::cpu
