// pause-before-late-writes: all warps read a shared cell after a barrier, and much later one of them overwrites it with
// no barrier between. That is a race, which a GPU does not lose because its warps move at about one pace. Our first
// gang would reach the write before the second has read. "Much later" is beyond a loop or, for a cell with a fixed
// address, beyond a shuffle; tiles and trees of sums have no such path. This pass assumes nothing, since a pause is
// right anywhere. It leaves one after each such read, in which the other gangs catch up.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include <array>

#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool is_overwritten_late(const LoadInst& read, const LoopInfo& loops) {
  const Value* variable = getUnderlyingObject(read.getPointerOperand(), 0);
  const bool is_fixed = isa<Constant>(read.getPointerOperand());
  std::array<SmallPtrSet<const BasicBlock*, 16>, 2> seen;
  SmallVector<std::pair<const Instruction*, bool>> work{{read.getNextNode(), false}};
  while (!work.empty()) {
    auto [instruction, is_late] = work.pop_back_val();
    for (; !instruction->isTerminator() && !waits_at_barrier(*instruction) && !is_marker(*instruction, Marker::suspend);
         instruction = instruction->getNextNode()) {
      is_late |= is_fixed && called_primitive(*instruction) == Primitive::shuffle;
      const auto* write = is_late ? dyn_cast<StoreInst>(instruction) : nullptr;
      if (write && getUnderlyingObject(write->getPointerOperand(), 0) == variable) return true;
    }
    if (!instruction->isTerminator()) continue;
    const Loop* loop = loops[instruction->getParent()];
    for (const BasicBlock* next : successors(instruction)) {
      const bool is_later = is_late || (loop && !loop->contains(next) && !loop->contains(&read));
      if (seen[is_later].insert(next).second) work.emplace_back(&next->front(), is_later);
    }
  }
  return false;
}

}  // namespace

void pause_before_late_writes(Function& function) {
  if (none_of(instructions(function), waits_at_barrier)) return;
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  DenseSet<const Loop*> with_barriers{nullptr};
  for (const Instruction& instruction : make_filter_range(instructions(function), waits_at_barrier)) {
    for (const Loop* loop = loops[instruction.getParent()]; loop; loop = loop->getParentLoop())
      with_barriers.insert(loop);
  }
  for (BasicBlock& block : function) {
    if (!with_barriers.contains(loops[&block])) continue;
    // The last read of each variable stands for those before it, and so does its pause.
    SmallPtrSet<const Value*, 4> tried;
    for (Instruction& instruction : reverse(block)) {
      if (waits_at_barrier(instruction)) tried.clear();
      auto* read = dyn_cast<LoadInst>(&instruction);
      if (!read || !read->isSimple() || !is_shared(*read->getPointerOperand())) continue;
      if (!tried.insert(getUnderlyingObject(read->getPointerOperand(), 0)).second) continue;
      if (!is_overwritten_late(*read, loops)) continue;
      IRBuilder<> builder(read->getNextNode());
      emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_ready));
    }
  }
}

}  // namespace cuferry::lowering::cpu
