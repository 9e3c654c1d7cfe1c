// insert-yields: gangs share a core and change only where they suspend, so a loop that may be waiting for another
// thread must suspend as it goes round. This pass assumes that such a loop polls: it has a volatile load, an atomic
// whose result is used, a fence or a sleep. A yield that is not needed only costs time, so a loop is spared one only
// where it provably ends by itself. The yield carries wait_split, since the thread that is awaited may be a lane of the
// same gang. Sleeps become loops that yield.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include <tuple>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/polling.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Why the loop suspends, or 0 if it need not.
std::uint32_t wait_for(const Loop& loop, const Effects& effects, const DominatorTree& tree) {
  SmallVector<const Instruction*> polls;
  bool only_polls = true;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const bool is_poll = effects.of(instruction) & effect_polls;
      if (is_poll) polls.push_back(&instruction);
      if (is_poll && !isa<CallBase>(instruction)) {
        only_polls &= loop.hasLoopInvariantOperands(&instruction);
      } else if (!called_primitive(instruction)) {
        only_polls &= !instruction.mayWriteToMemory();
      }
    }
  }
  if (!may_wait(loop, polls, tree)) return 0;
  return (only_polls ? abi::wait_spin : abi::wait_yield) | abi::wait_split;
}

// Whether the value comes from a variable of the loop. One that is only loaded anew may well be the same.
bool moves(const Value* value, const Loop& loop, SmallPtrSetImpl<const Value*>& seen) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || !seen.insert(value).second) return false;
  return isa<PHINode>(instruction) ||
         any_of(instruction->operands(), [&](const Value* operand) { return moves(operand, loop, seen); });
}

bool searches(const Loop& loop, const Effects& effects) {
  const auto may_watch_one_cell = [&](const Instruction& instruction) {
    if (!(effects.of(instruction) & effect_polls) || isa<FenceInst>(instruction)) return false;
    SmallPtrSet<const Value*, 16> seen;
    return isa<CallBase>(instruction) || !moves(instruction.getOperand(0), loop, seen);
  };
  return none_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, may_watch_one_cell); });
}

void expand_sleep(CallInst& sleep) {
  constexpr unsigned longest = 1'000'000;  // PTX's limit
  Function* now = declare(*sleep.getModule(), Primitive::nanoseconds);
  IRBuilder<> builder(&sleep);
  Value* length = builder.CreateBinaryIntrinsic(Intrinsic::umin, sleep.getArgOperand(0), builder.getInt32(longest));
  Value* deadline = builder.CreateAdd(builder.CreateCall(now), builder.CreateZExt(length, builder.getInt64Ty()));
  BasicBlock* loop = sleep.getParent()->splitBasicBlock(&sleep);
  BasicBlock* after = loop->splitBasicBlock(&sleep);
  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_spin));
  builder.CreateCondBr(builder.CreateICmpULT(builder.CreateCall(now), deadline), loop, after);
  sleep.eraseFromParent();
}

}  // namespace

void insert_yields(Function& function, const Effects& effects, Machine& machine, bool is_debug) {
  if (!(effects.of(function) & effect_polls)) return;
  machine.run("lower-switch,fix-irreducible,loop-simplify", function);
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  SmallVector<std::tuple<BasicBlock*, BasicBlock*, std::uint32_t, unsigned>> waiting;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const std::uint32_t wait = loop->getLoopLatch() ? wait_for(*loop, effects, tree) : 0;
    if (!wait) continue;
    const bool is_search = searches(*loop, effects);
    // Code that is not optimised stores in every loop, so nothing tells a wait from work.
    const unsigned period = wait & abi::wait_spin || is_debug ? 1
                            : is_search                       ? cost::iterations_of_a_search
                                                              : cost::iterations_between_yields;
    waiting.emplace_back(loop->getHeader(), loop->getLoopLatch(), wait, period);
  }
  for (const auto& [header, latch, wait, period] : waiting) suspend_on_back_edge(header, latch, wait, period);
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (called_primitive(*call) == Primitive::sleep) expand_sleep(*call);
  }
}

}  // namespace cuferry::lowering::cpu
