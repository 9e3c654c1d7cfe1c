// Only the growth of the counter is proved. That it is by the size of the grid is a guess, good for choosing by speed.
#include "lowering/cpu/analysis/grid_strides.hpp"

#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool grows_with_grid(const Value* value, unsigned depth = 4) {
  if (called_primitive(*value) == Primitive::grid_size) return true;
  return depth && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operands(),
                [&](const Value* operand) { return grows_with_grid(operand, depth - 1); });
}

}  // namespace

PHINode* counter_in(Value* index) {
  return dyn_cast<PHINode>(isa<SExtInst, ZExtInst>(index) ? cast<User>(index)->getOperand(0) : index);
}

Value* stride_of(Value* value, const Loop& loop) {
  PHINode* index = counter_in(value);
  if (!index || index->getParent() != loop.getHeader()) return nullptr;
  auto* next = dyn_cast<BinaryOperator>(index->getIncomingValueForBlock(loop.getLoopLatch()));
  if (!next || next->getOpcode() != Instruction::Add || !is_contained(next->operands(), index)) return nullptr;
  Value* step = next->getOperand(next->getOperand(0) == index ? 1 : 0);
  return loop.isLoopInvariant(step) && grows_with_grid(step) ? step : nullptr;
}

}  // namespace cuferry::lowering::cpu
