// mark-plain-atomics: CUDA defines atomicAdd and its kin as relaxed. clang's are sequentially consistent, so memory is
// read again after each. This pass assumes that nothing is inlined yet, since it knows clang's functions by their
// reserved names. It relaxes their updates, and marks their compare-and-swaps for select-atomics. It leaves atomicExch,
// and every atomic whose author asked for an order.
//
//   in __iAtomicAdd: atomicrmw add ptr %p, i32 %x seq_cst   ->   atomicrmw add ptr %p, i32 %x monotonic

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool mark_plain_atomics(Function& function, FunctionAnalysisManager&) {
  // clang's __iAtomicAdd and so on. Every other atomic has the order that its author asked for.
  static const Regex plain_name("^_ZL[0-9]+__[a-z]+Atomic(CAS|Add|And|Dec|Inc|Max|Min|Or|Xor)P");
  if (!function.getName().contains("Atomic") || !plain_name.match(function.getName())) return false;
  for (Instruction& instruction : instructions(function)) {
    // Locks are made of exchanges, often without the fences that they need. So those stay ordered while LLVM optimises.
    if (isa<AtomicCmpXchgInst>(instruction))
      instruction.setMetadata(plain_atomic_metadata, MDNode::get(function.getContext(), {}));
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) update->setOrdering(AtomicOrdering::Monotonic);
  }
  return true;
}

}  // namespace cuferry::tuning
