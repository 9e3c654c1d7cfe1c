// Finds atomic operations of 64 bits or more, for GPUs that are reported to ignore them or to hang in them. A plain
// atomic load or store is not among them.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cuferry::overlay {

inline bool is_wide_atomic(const llvm::Instruction& instruction) {
  constexpr unsigned widest_safe_bytes = 4;
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction) &&
         instruction.getDataLayout().getTypeStoreSize(instruction.getOperand(1)->getType()) > widest_safe_bytes;
}

}  // namespace cuferry::overlay
