// Values that all threads agree on. They divide no warp, and ptxas keeps them in a warp's own registers.
#pragma once

#include <llvm/IR/Instructions.h>

#include "tuning/cost_model.hpp"

namespace cuferry::tuning {

// Whether a kernel computes the value from its parameters alone.
inline bool depends_only_on_parameters(const llvm::Value* value, int depth = cost::deepest_uniform_value) {
  using namespace llvm;
  if (isa<Constant, Argument>(value)) return true;
  if (const auto* load = dyn_cast<LoadInst>(value)) {
    const auto* source = dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
    return source && source->hasByValAttr() && source->onlyReadsMemory();
  }
  if (depth == 0 || !isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(value)) return false;
  return all_of(cast<User>(value)->operands(),
                [&](const Value* operand) { return depends_only_on_parameters(operand, depth - 1); });
}

}  // namespace cuferry::tuning
