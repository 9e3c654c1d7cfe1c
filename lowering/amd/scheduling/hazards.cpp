// A meeting under a branch is no hazard by itself. The lanes that skip it matter only if they go on to one that
// matches.
#include "lowering/amd/scheduling/hazards.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/primitives.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// Whether the operation's mask can only name lanes that have taken the same side of the fork.
bool names_own_side(const Flow& flow, const Instruction& operation, const BasicBlock* fork) {
  using namespace PatternMatch;
  const DominatorTree& tree = flow.dominators;
  const BasicBlock* place = operation.getParent();
  if (const Instruction* active = active_mask_of(operation)) {
    return !tree.dominates(active->getParent(), fork) ||
           (tree.dominates(place, fork) && flow.loops[place] == flow.loops[active->getParent()]);
  }
  const auto* branch = cast<BranchInst>(fork->getTerminator());
  const Value* mask = mask_of(operation);
  return called_primitive(*mask) == Primitive::ballot &&
         match(cast<CallInst>(mask)->getArgOperand(1), m_ZExt(m_Specific(branch->getCondition()))) &&
         tree.dominates(BasicBlockEdge(fork, branch->getSuccessor(0)), place);
}

// Those in `within` that a lane may reach from one side of the fork while the lanes of the other side stand still.
SmallVector<const Instruction*> next_warp_operations(const Flow& flow, const BasicBlock* fork, unsigned side,
                                                     const BitVector& within, unsigned warp_size) {
  SmallVector<const Instruction*> found;
  BitVector unseen = within;
  unseen.reset(flow.block_barriers);
  for (SmallVector<const BasicBlock*> pending{fork->getTerminator()->getSuccessor(side)}; !pending.empty();) {
    const BasicBlock* block = pending.pop_back_val();
    if (!flow.has(unseen, block)) continue;
    unseen.reset(flow.position_of(block));
    if (flow.has(flow.warp_operations, block)) {
      const Instruction& operation = block->front();
      if (!names_own_side(flow, operation, fork)) found.push_back(&operation);
      const auto* mask = dyn_cast<ConstantInt>(operation.getOperand(0));
      if (mask && mask->getValue().countr_one() >= warp_size) continue;
    }
    append_range(pending, successors(block));
  }
  return found;
}

bool may_meet(const Instruction& first, const Instruction& second) {
  const Value *one = first.getOperand(0), *other = second.getOperand(0);
  return called_primitive(first) == called_primitive(second) &&
         (one == other || !isa<ConstantInt>(one) || !isa<ConstantInt>(other));
}

bool misses_warp_operation(const Flow& flow, BasicBlock* fork, unsigned warp_size) {
  const Span& span = flow.span_of(fork);
  if (!span.blocks.anyCommon(flow.warp_operations)) return false;
  return any_of(seq(2U), [&](unsigned side) {
    const auto others = next_warp_operations(flow, fork, 1 - side, flow.live, warp_size);
    // A __syncwarp() waits for lanes that write and then exit.
    const bool others_write =
        span.is_for_good && flow.has(flow.may_write, fork->getTerminator()->getSuccessor(1 - side));
    return any_of(next_warp_operations(flow, fork, side, span.blocks, warp_size), [&](const Instruction* own) {
      return (others_write && called_primitive(*own) == Primitive::warp_sync) ||
             any_of(others, [&](const Instruction* other) { return may_meet(*own, *other); });
    });
  });
}

bool misses_barrier(const Flow& flow, BasicBlock* fork) {
  const auto matters = [&](const BasicBlock* side) {
    return flow.has(flow.may_meet_block, side) || flow.has(flow.may_write, side);
  };
  return flow.span_of(fork).blocks.anyCommon(flow.block_barriers) && all_of(successors(fork), matters);
}

// The threads of such a loop give way to each other in every iteration.
bool has_barrier_in_each_iteration(const Flow& flow, const Loop& loop) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return flow.has(flow.block_barriers, block) && flow.dominators.dominates(block, loop.getLoopLatch());
  });
}

}  // namespace

Hazards find_hazards(const Flow& flow, const BitVector& wave_forks, const BitVector& warp_forks, unsigned warp_size,
                     unsigned wave_size) {
  Hazards hazards{flow.no_blocks(), flow.no_blocks()};
  for (const unsigned fork : warp_forks.set_bits()) {
    hazards.of_lanes[fork] = misses_warp_operation(flow, flow.blocks[fork], warp_size);
  }
  hazards.all = hazards.of_lanes;
  for (const unsigned fork : wave_forks.set_bits()) {
    const BitVector& span = flow.span_of(flow.blocks[fork]).blocks;
    if (span.anyCommon(flow.waits) || span.anyCommon(flow.named_barriers) || misses_barrier(flow, flow.blocks[fork]))
      hazards.all.set(fork);
  }
  // Even where the wave enters together, the optimiser may send the lane that is awaited past the loop.
  for (const unsigned latch : flow.waits.set_bits()) {
    const Loop& loop = *flow.loops[flow.blocks[latch]];
    if (!has_barrier_in_each_iteration(flow, loop)) hazards.all.set(flow.position_of(loop.getLoopPreheader()));
  }
  // The two warps may be let through at different times.
  for (const unsigned barrier : flow.named_barriers.set_bits()) {
    if (wave_size > warp_size) hazards.all.set(flow.position_of(flow.blocks[barrier]->getSinglePredecessor()));
  }
  return hazards;
}

}  // namespace cuferry::lowering::amd
