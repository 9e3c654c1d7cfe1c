// Lanes at a barrier, or in a loop that polls, may be waiting for something that pending lanes have yet to do. And from
// sm_70 on, a warp operation meets one of its kind wherever the other lanes next reach it: in another arm of a branch,
// in a later iteration, or after the loop.
#include "lowering/cpu/vector/reconvergence.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Operator.h>

#include <array>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

unsigned warp_operation_kind(const Instruction& instruction) {
  constexpr std::array kinds{Primitive::shuffle, Primitive::ballot, Primitive::match, Primitive::warp_sync};
  if (calls_warp_function(instruction)) return 1U << kinds.size();
  const auto* kind = find(kinds, called_primitive(instruction));
  return kind == kinds.end() ? 0 : 1U << (kind - kinds.begin());
}

namespace {

bool is_barrier(const Instruction& instruction) {
  return suspends_gang(instruction) && !is_marker(instruction, Marker::suspend);
}

bool needs_whole_warp(const Instruction& instruction, unsigned width) {
  if (is_barrier(instruction)) return called_primitive(instruction) != Primitive::barrier_arrive;
  const auto* members = warp_operation_kind(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(0)) : nullptr;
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

// For each position, the kinds of warp operation that a lane may reach from there, in any iteration of any loop, before
// it waits at a barrier.
std::vector<unsigned> find_kinds_reached(const BlockOrder& order) {
  std::vector<unsigned> reached(order.blocks.size());
  SmallVector<unsigned> work;
  for (const auto [position, block] : enumerate(order.blocks)) {
    for (const Instruction& instruction : *block) reached[position] |= warp_operation_kind(instruction);
    if (reached[position]) work.push_back(position);
  }
  while (!work.empty()) {
    const unsigned later = work.pop_back_val();
    for (const BasicBlock* from : predecessors(order.blocks[later])) {
      const unsigned position = order.position_of(from);
      // A barrier ends its block.
      const Instruction* last = from->getTerminator()->getPrevNode();
      if ((last && waits_at_barrier(*last)) || !(reached[later] & ~reached[position])) continue;
      reached[position] |= reached[later];
      work.push_back(position);
    }
  }
  return reached;
}

// For each position, the barriers that lie ahead of it, short of going round a loop.
std::vector<BitVector> find_barriers_ahead(const BlockOrder& order) {
  std::vector<BitVector> ahead(order.blocks.size());
  unsigned barriers = 0;
  for (unsigned here = order.blocks.size(); here-- > 0;) {
    BasicBlock& block = *order.blocks[here];
    SmallVector<BasicBlock*> next(successors(&block));
    const Loop* loop = order.loops[&block];
    if (loop && loop->getLoopLatch() == &block) loop->getExitBlocks(next);
    for (const BasicBlock* to : next) {
      if (order.position_of(to) > here) ahead[here] |= ahead[order.position_of(to)];
    }
    if (none_of(block, is_barrier)) continue;
    ahead[here].resize(++barriers);
    ahead[here].set(barriers - 1);
  }
  return ahead;
}

// Where the operation's mask was read as the active lanes, or else 0. It names no lane that had left by then.
unsigned position_of_mask(const Instruction& operation, const BlockOrder& order) {
  const Value* members = operation.getOperand(0);
  while (isa<ZExtInst, TruncInst>(members) || Operator::getOpcode(members) == Instruction::And) {
    members = cast<User>(members)->getOperand(0);
  }
  const bool is_active_mask = called_primitive(*members) == Primitive::active_mask;
  return is_active_mask ? order.position_of(cast<Instruction>(members)->getParent()) : 0;
}

}  // namespace

bool find_convergence(Plan& plan) {
  const std::vector<unsigned> reached = find_kinds_reached(plan.order);
  const std::vector<BitVector> barriers = find_barriers_ahead(plan.order);
  bool found = false;
  for (const auto [here, block, stage] : enumerate(plan.order.blocks, plan.stages)) {
    // If the pending lanes go to a barrier that these do not, the scheduler must see both, to report the deadlock.
    const auto kinds_for = [&, here = here](unsigned pending) {
      return barriers[pending].test(barriers[here]) ? ~0U : reached[pending];
    };
    for (const Instruction& instruction : *block) {
      const unsigned kind = warp_operation_kind(instruction);
      // PTX's matrix instructions are .aligned: all lanes take the same branches to them, so none comes later.
      if (calls_warp_function(instruction) || (!kind && !is_marker(instruction, Marker::others_converge))) continue;
      const unsigned first_sender = kind ? position_of_mask(instruction, plan.order) : 0;
      for (const auto& [pending, sender] : stage.others) {
        stage.converging |= kinds_for(pending);
        found |= sender >= first_sender && (kinds_for(pending) & kind);
      }
    }
  }
  return found;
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
