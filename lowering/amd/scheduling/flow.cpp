// A span is found by sending a label down each side of the branch, in the order of the blocks.
#include "lowering/amd/scheduling/flow.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/kernels.hpp"
#include "lowering/polling.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void prepare_flow(Function& function, Machine& machine) {
  removeUnreachableBlocks(function);
  machine.run("lower-switch,fix-irreducible,loop-simplify,lcssa", function);
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const Meeting meeting = meeting_of(*call);
    if (meeting != Meeting::none && meeting != Meeting::aligned) call->getParent()->splitBasicBlock(call);
  }
}

Flow::Flow(Function& function) : BlockOrder(function), waits(no_blocks()), after_write_(no_blocks()) {
  const auto with = [&](Meeting kind) { return blocks_with([&](auto& each) { return meeting_of(each) == kind; }); };
  warp_operations = with(Meeting::warp_operation);
  aligned_operations = with(Meeting::aligned);
  block_barriers = with(Meeting::block_barrier);
  named_barriers = with(Meeting::named_barrier);
  warp_syncs = blocks_with([](auto& each) { return called_primitive(each) == Primitive::warp_sync; });
  const BitVector writes = blocks_with(is_public_write);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    // Where a loop does nothing else, a __syncwarp() is there to make it read again.
    const bool only_reads = none_of(loop->blocks(), [&](const BasicBlock* block) { return has(writes, block); });
    SmallVector<const Instruction*> polls;
    for (const BasicBlock* block : loop->blocks()) {
      append_range(polls, make_pointer_range(make_filter_range(*block, is_poll)));
      if (only_reads && has(warp_syncs, block)) polls.push_back(&block->front());
    }
    if (may_wait(*loop, polls, dominators)) waits.set(position_of(loop->getLoopLatch()));
  }
  may_return = closure(blocks_with(is_exit), false);
  may_write = closure(blocks_with(ReadBack(function)) &= may_return, false);
  may_meet_block = closure(BitVector(block_barriers) |= named_barriers, false);
  (((live = may_meet_block) |= warp_operations) |= aligned_operations) |= waits;
  // A write may be what a loop waits for, if only by way of another block. A barrier also waits for lanes to exit.
  if (waits.any() || may_meet_block.any() || warp_syncs.any()) live |= may_write;
  if (waits.any()) {
    live |= writes;
    after_write_ = closure(writes, true);
  }
  live = closure(live, false);
}

BitVector Flow::blocks_with(function_ref<bool(const Instruction&)> test) const {
  BitVector found = no_blocks();
  for (const auto [position, block] : enumerate(blocks)) found[position] = any_of(*block, test);
  return found;
}

BitVector Flow::closure(BitVector set, bool forward) const {
  for (SmallVector<unsigned> pending(set.set_bits()); !pending.empty();) {
    BasicBlock* block = blocks[pending.pop_back_val()];
    for (const BasicBlock* next : forward ? to_vector<4>(successors(block)) : to_vector<4>(predecessors(block))) {
      if (has(set, next)) continue;
      set.set(position_of(next));
      pending.push_back(position_of(next));
    }
  }
  return set;
}

// `to` is not live, but must not be left until a wait is over if it traps, or if the optimiser may move an earlier
// write there.
bool Flow::loses_lanes(const BasicBlock* from, const BasicBlock* to) const {
  return waits.any() && (has(after_write_, from) || !has(may_return, to));
}

bool Flow::is_last_live(BasicBlock* block) const {
  const Loop* loop = loops[block];
  SmallVector<BasicBlock*> next;
  if (loop && loop->getLoopLatch() == block) {
    loop->getExitBlocks(next);
  } else {
    append_range(next, successors(block));
  }
  return none_of(next, [&](const BasicBlock* each) { return has(live, each); });
}

bool Flow::forks(const BasicBlock* block) const {
  const auto matters = [&](const BasicBlock* side) { return has(live, side) || loses_lanes(block, side); };
  return has(live, block) && succ_size(block) == 2 && !block->getUniqueSuccessor() &&
         all_of(successors(block), matters);
}

const Span& Flow::span_of(BasicBlock* fork) const {
  const auto [known, is_new] = spans_.try_emplace(fork);
  Span& span = known->second;
  if (!is_new) return span;
  span.blocks = no_blocks();
  std::map<unsigned, const BasicBlock*> pending;
  // A null label differs from all.
  const auto send = [&](BasicBlock* from, BasicBlock* to, const BasicBlock* label) {
    if (!has(live, to)) {
      span.is_for_good |= loses_lanes(from, to);
      return;
    }
    const auto [arrival, is_first] = pending.try_emplace(position_of(to), label);
    if (label && (is_first || arrival->second == label)) return;
    arrival->second = to;
    span.joins.push_back(to);
  };
  const auto follow = [&](BasicBlock* from, BasicBlock* to, const BasicBlock* label) {
    if (position_of(to) > position_of(from)) return send(from, to, label);
    const Loop& loop = *loops[to];
    if (!loop.contains(fork)) return;
    // Some lanes go round while others are elsewhere.
    span.blocks.set(position_of(to), position_of(from) + 1);
    SmallVector<Loop::Edge> exits;
    loop.getExitEdges(exits);
    for (const auto& [inside, outside] : exits) send(inside, outside, nullptr);
  };
  for (BasicBlock* side : successors(fork)) follow(fork, side, side);
  while (!pending.empty()) {
    const auto [position, label] = *pending.begin();
    pending.erase(position);
    BasicBlock* block = blocks[position];
    if (pending.empty() && !span.end && is_contained(span.joins, block)) span.end = block;
    if (pending.empty() && !span.is_for_good) break;
    span.blocks.set(position);
    span.is_for_good |= is_last_live(block);
    for (BasicBlock* next : successors(block)) follow(block, next, label);
  }
  return span;
}

}  // namespace cuferry::lowering::amd
