// Lanes at a barrier, or in a loop that polls, may be waiting for something that pending lanes have yet to do; and a
// warp operation in one arm of a branch may be meant to meet one in the other.
#include "lowering/cpu/vector/reconvergence.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

bool needs_named_lanes(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  if (primitive != Primitive::shuffle && primitive != Primitive::ballot && primitive != Primitive::match &&
      primitive != Primitive::warp_sync) {
    return false;
  }
  // The lanes that are active meet nobody else.
  const Value* members = instruction.getOperand(0);
  while (isa<CastInst>(members) ||
         (isa<BinaryOperator>(members) && isa<Constant>(cast<User>(members)->getOperand(1)))) {
    members = cast<User>(members)->getOperand(0);
  }
  return called_primitive(*members) != Primitive::active_mask;
}

namespace {

bool is_barrier(const Instruction& instruction) {
  return suspends_gang(instruction) && !is_marker(instruction, Marker::suspend);
}

bool needs_whole_warp(const Instruction& instruction, unsigned width) {
  if (is_barrier(instruction)) return called_primitive(instruction) != Primitive::barrier_arrive;
  const auto* members = needs_named_lanes(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(0)) : nullptr;
  return members && members->getValue().countr_one() >= width;
}

bool is_visible(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return !is_private(*store->getPointerOperand());
  return instruction.mayWriteToMemory() && !isa<LoadInst>(instruction) && !is_marker(instruction, Marker::suspend);
}

// The positions from which a lane may do something that others can see; with `until_meeting`, before it needs them.
BitVector find_acting(const Plan& plan, bool until_convergent) {
  const BlockOrder& order = plan.order;
  BitVector acting(order.blocks.size());
  BitVector stopped(order.blocks.size());
  SmallVector<unsigned> work;
  for (const auto [position, block] : enumerate(order.blocks)) {
    for (const Instruction& instruction : *block) {
      stopped[position] = until_convergent && needs_whole_warp(instruction, plan.shapes.width());
      acting[position] = !stopped[position] && is_visible(instruction);
      if (stopped[position] || acting[position]) break;
    }
    if (acting[position]) work.push_back(position);
  }
  while (!work.empty()) {
    for (const BasicBlock* from : predecessors(order.blocks[work.pop_back_val()])) {
      const unsigned position = order.position_of(from);
      if (acting[position] || stopped[position]) continue;
      acting.set(position);
      work.push_back(position);
    }
  }
  return acting;
}

}  // namespace

bool converges_across_branches(const Plan& plan) {
  const BlockOrder& order = plan.order;
  // The blocks with convergent operations that lie ahead of each, short of going round a loop.
  std::vector<BitVector> ahead(order.blocks.size());
  unsigned operations = 0;
  for (unsigned here = order.blocks.size(); here-- > 0;) {
    BasicBlock& block = *order.blocks[here];
    SmallVector<BasicBlock*> next(successors(&block));
    const Loop* loop = order.loops[&block];
    if (loop && loop->getLoopLatch() == &block) loop->getExitBlocks(next);
    for (const BasicBlock* to : next) {
      if (order.position_of(to) > here) ahead[here] |= ahead[order.position_of(to)];
    }
    const bool has_warp_operation = any_of(block, needs_named_lanes);
    if (!has_warp_operation && none_of(block, is_barrier)) continue;
    ahead[here].resize(++operations);
    ahead[here].set(operations - 1);
    const auto is_elsewhere = [&](const auto& pending) { return ahead[pending.first].test(ahead[here]); };
    if (has_warp_operation && any_of(plan.stages[here].others, is_elsewhere)) return true;
  }
  return false;
}

bool find_splits(Plan& plan, bool warps_divide) {
  const BitVector acting = find_acting(plan, false);
  const BitVector acting_alone = warps_divide ? acting : find_acting(plan, true);
  bool found = false;
  for (auto [block, stage] : zip(plan.order.blocks, plan.stages)) {
    const Instruction* last = block->getTerminator()->getPrevNode();
    if (!last || !suspends_gang(*last)) continue;
    const bool at_barrier = is_barrier(*last);
    const std::uint32_t wait =
        at_barrier ? std::uint64_t{abi::wait_split} : cast<ConstantInt>(last->getOperand(0))->getZExtValue();
    if (!(wait & abi::wait_split)) continue;
    const BitVector& awaited = at_barrier ? acting : acting_alone;
    const bool in_seats =
        wait & (abi::wait_step | abi::wait_shuffle | abi::wait_ballot | abi::wait_match | abi::wait_warp);
    stage.splits = in_seats || any_of(stage.others, [&](const auto& pending) { return awaited[pending.first]; });
    found |= stage.splits;
  }
  return found;
}

}  // namespace cuferry::lowering::cpu
