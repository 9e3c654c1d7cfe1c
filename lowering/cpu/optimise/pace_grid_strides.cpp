// pace-grid-strides: in a grid-stride loop that was not interchanged, the gangs of a block run in time slices of a few
// iterations, so that together they read long pieces. Each prefetches what it will load in its next slice. This pass
// assumes loops in LLVM's simplified form. A prefetch and a pause are right anywhere, and it leaves nothing else.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/grid_strides.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool suspends(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) { return own_effects(instruction) != 0; });
  });
}

void prefetch_next_slice(GetElementPtrInst& address, const Loop& loop, unsigned width) {
  IRBuilder<> builder(address.getNextNode());
  Type* element = address.getSourceElementType();
  const std::uint64_t bytes =
      std::min(width * address.getDataLayout().getTypeAllocSize(element).getFixedValue(), cost::most_prefetched);
  const auto wide = [&](Value* value) { return builder.CreateSExt(value, builder.getInt64Ty()); };
  const auto later = [&](Value* index, unsigned iterations) {
    return builder.CreateAdd(
        wide(index), builder.CreateMul(wide(stride_of(address.getOperand(1), loop)), builder.getInt64(iterations)));
  };
  // Past the end there may be no page, and the processor takes long to find that out.
  const ICmpInst* test = loop.getLatchCmpInst();
  Value* bound = test && loop.isLoopInvariant(test->getOperand(1)) && test->getOperand(1)->getType()->isIntegerTy()
                     ? test->getOperand(1)
                     : nullptr;
  const auto prefetch = [&](Value* index) {
    if (bound)
      index = builder.CreateBinaryIntrinsic(Intrinsic::smin, index, builder.CreateSExtOrTrunc(bound, index->getType()));
    Value* start = builder.CreateGEP(element, address.getPointerOperand(), index);
    for (unsigned offset = 0; offset < bytes; offset += cost::cache_line) emit_prefetch(builder, start, offset);
  };
  prefetch(later(address.getOperand(1), cost::iterations_in_a_time_slice));
  if (!loop.isLoopInvariant(address.getPointerOperand())) return;

  // The first time slice of the next block.
  builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
  Value* first = counter_in(address.getOperand(1))->getIncomingValueForBlock(loop.getLoopPreheader());
  Value* row = builder.CreateCall(declare(*address.getModule(), Primitive::block_size), builder.getInt32(0));
  for (unsigned iteration = 0; iteration < cost::iterations_in_a_time_slice; ++iteration)
    prefetch(builder.CreateAdd(later(first, iteration), wide(row)));
}

}  // namespace

void pace_grid_strides(Function& function, unsigned width) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  SmallSetVector<const Loop*, 4> paced;
  for (GetElementPtrInst* address : instructions_of<GetElementPtrInst>(function)) {
    const Loop* loop = loops[address->getParent()];
    if (!loop || !loop->isLoopSimplifyForm() || address->getNumIndices() != 1) continue;
    if (!stride_of(address->getOperand(1), *loop) || none_of(address->users(), IsaPred<LoadInst>)) continue;
    prefetch_next_slice(*address, *loop, width);
    if (loop->isInnermost() && !suspends(*loop)) paced.insert(loop);
  }
  for (const Loop* loop : paced) {
    suspend_on_back_edge(loop->getHeader(), loop->getLoopLatch(), abi::wait_ready, cost::iterations_in_a_time_slice);
  }
}

}  // namespace cuferry::lowering::cpu
