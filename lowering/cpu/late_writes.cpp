// "Much later" is beyond a loop, or for a cell with a fixed address also beyond a shuffle. Tiles and trees of sums
// have no such path, and so pay nothing.
#include "lowering/cpu/late_writes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include <array>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/shared_memory.hpp"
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
    auto [step, is_late] = work.pop_back_val();
    for (; !step->isTerminator() && !waits_at_barrier(*step) && !is_marker(*step, Marker::suspend);
         step = step->getNextNode()) {
      is_late |= is_fixed && called_primitive(*step) == Primitive::shuffle;
      const auto* write = is_late ? dyn_cast<StoreInst>(step) : nullptr;
      if (write && getUnderlyingObject(write->getPointerOperand(), 0) == variable) return true;
    }
    if (!step->isTerminator()) continue;
    const Loop* loop = loops[step->getParent()];
    for (const BasicBlock* next : successors(step)) {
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
  for (const Instruction& step : make_filter_range(instructions(function), waits_at_barrier)) {
    for (const Loop* loop = loops[step.getParent()]; loop; loop = loop->getParentLoop()) with_barriers.insert(loop);
  }
  for (BasicBlock& block : function) {
    if (!with_barriers.contains(loops[&block])) continue;
    // The last read of each variable stands for those before it, and so does its pause.
    SmallPtrSet<const Value*, 4> tried;
    for (Instruction& step : reverse(block)) {
      if (waits_at_barrier(step)) tried.clear();
      auto* read = dyn_cast<LoadInst>(&step);
      if (!read || !read->isSimple() || !is_shared(*read->getPointerOperand())) continue;
      if (!tried.insert(getUnderlyingObject(read->getPointerOperand(), 0)).second) continue;
      if (!is_overwritten_late(*read, loops)) continue;
      IRBuilder<> builder(read->getNextNode());
      emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_ready));
    }
  }
}

}  // namespace cuferry::lowering::cpu
