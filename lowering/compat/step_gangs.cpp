// step-gangs: gives lockstep to gangs that are narrower than a warp. It assumes the marks of keep-lockstep, in a kernel
// that does not otherwise depend on warps. It leaves a numbered suspension between any two marked accesses of which one
// writes, unless a barrier is there. The scheduler lets the gangs at the lowest number go first, so the whole block
// moves as one warp would.
//
//   value = row[31 - x];   becomes   value = row[31 - x];
//   row[x] = value;                  suspend(step 1); row[x] = value;
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>

#include <algorithm>

#include "lowering/block_order.hpp"
#include "lowering/compat/lockstep.hpp"
#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class Stepper {
 public:
  explicit Stepper(Function& body) : order_(body) {
    for (const Instruction& access : instructions(body)) {
      if (!may_race(access) || !access.mayWriteToMemory()) continue;
      for (const Loop* loop = order_.loops[access.getParent()]; loop; loop = loop->getParentLoop())
        writing_.insert(loop);
    }
  }

  void run() {
    for (BasicBlock* block : order_.blocks) {
      const Loop* loop = order_.loops[block];
      if (writing_.contains(loop) && loop->getHeader() == block) meetings_.clear();
      for (Instruction& instruction : *block) {
        if (waits_at_barrier(instruction)) meetings_.push_back({&instruction});
        if (may_race(instruction)) separate(instruction);
      }
      // A gang that went round alone would come to a low number, and overtake the others.
      for (const BasicBlock* next : successors(block)) {
        if (writing_.contains(order_.loops[next]) && order_.dominators.dominates(next, block) &&
            !meets_before_racing(*next))
          step_before(*block->getTerminator());
      }
    }
  }

 private:
  // A place that all gangs leave together, and after which none has written. Null is the start of the kernel.
  struct Meeting {
    const Instruction* place = nullptr;
    bool has_later_reads = false;
  };

  void separate(Instruction& access) {
    const bool writes = access.mayWriteToMemory();
    Instruction* place = &access;
    for (const Loop* loop = order_.loops[access.getParent()];
         loop && !writing_.contains(loop) && loop->getLoopPredecessor(); loop = loop->getParentLoop()) {
      place = loop->getLoopPredecessor()->getTerminator();
    }
    const auto suffices = [&](const Meeting& meeting) {
      return !(writes && meeting.has_later_reads) &&
             (!meeting.place || order_.dominators.dominates(meeting.place, &access));
    };
    if (none_of(meetings_, suffices)) step_before(*place);
    if (writes) meetings_.clear();
    for (Meeting& meeting : meetings_) meeting.has_later_reads = true;
  }

  bool meets_before_racing(const BasicBlock& header) const {
    const auto first = find_if(
        header, [&](const Instruction& instruction) { return waits_at_barrier(instruction) || may_race(instruction); });
    return first != header.end() && waits_at_barrier(*first);
  }

  void step_before(Instruction& place) {
    number_ = std::min(number_ + 1, ~0U >> abi::step_number_shift);
    IRBuilder<> builder(&place);
    Value* wait = builder.getInt32(abi::wait_step | number_ << abi::step_number_shift);
    meetings_.push_back({emit_marker(builder, Marker::suspend, wait)});
  }

  const BlockOrder order_;
  SmallPtrSet<const Loop*, 4> writing_;
  SmallVector<Meeting> meetings_{Meeting{}};
  std::uint32_t number_ = 0;
};

}  // namespace

void step_gangs(Function& body) { Stepper(body).run(); }

}  // namespace cuferry::lowering::cpu
