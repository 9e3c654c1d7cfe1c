// Knows loads of array[i], where i grows by a multiple of the grid's size.
#include "lowering/cpu/vector/prefetching.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <array>

#include "lowering/cpu/gang.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Two cache lines, which are a warp of 32-bit elements.
constexpr std::array bytes_ahead{512U, 576U};

bool grows_with_grid(const Value* value, unsigned depth = 4) {
  if (called_primitive(*value) == Primitive::grid_size) return true;
  return depth && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operands(),
                [&](const Value* operand) { return grows_with_grid(operand, depth - 1); });
}

bool strides_over_grid(Value* value, const Loop& loop) {
  auto* index = dyn_cast<PHINode>(isa<SExtInst, ZExtInst>(value) ? cast<User>(value)->getOperand(0) : value);
  if (!index || index->getParent() != loop.getHeader()) return false;
  auto* next = dyn_cast<BinaryOperator>(index->getIncomingValueForBlock(loop.getLoopLatch()));
  if (!next || next->getOpcode() != Instruction::Add || !is_contained(next->operands(), index)) return false;
  Value* step = next->getOperand(next->getOperand(0) == index ? 1 : 0);
  return loop.isLoopInvariant(step) && grows_with_grid(step);
}

}  // namespace

void prefetch_grid_strides(Function& function) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  for (GetElementPtrInst* address : instructions_of<GetElementPtrInst>(function)) {
    const Loop* loop = loops[address->getParent()];
    if (!loop || address->getNumIndices() != 1 || none_of(address->users(), IsaPred<LoadInst>)) continue;
    if (!strides_over_grid(address->getOperand(1), *loop)) continue;
    IRBuilder<> builder(address->getNextNode());
    for (const unsigned bytes : bytes_ahead) {
      // For reading, into every level of the data cache.
      builder.CreateIntrinsic(Intrinsic::prefetch, {address->getType()},
                              {builder.CreatePtrAdd(address, builder.getInt64(bytes)), builder.getInt32(0),
                               builder.getInt32(3), builder.getInt32(1)});
    }
  }
}

}  // namespace cuferry::lowering::cpu
