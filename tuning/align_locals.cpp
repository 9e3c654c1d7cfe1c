// Aligns the arrays that stay in local memory to 16 bytes, as nvcc does, so that neighbouring accesses can be joined.

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool align_locals(Function& function, FunctionAnalysisManager&) {
  const Align widest_access(16);
  bool changed = false;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (!local || local->getAlign() >= widest_access) continue;
    const auto size = local->getAllocationSize(function.getDataLayout());
    if (!size || *size < widest_access.value()) continue;
    local->setAlignment(widest_access);
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
