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
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Whether the value is worked out from the loop's own counters, with no look at memory.
bool is_counted(const Value* value, const Loop& loop, SmallPtrSetImpl<const Value*>& seen) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || !seen.insert(value).second) return true;
  if (instruction->mayReadFromMemory()) return false;
  if (isa<PHINode>(instruction) && instruction->getParent() != loop.getHeader()) return false;
  return all_of(instruction->operands(), [&](const Value* operand) { return is_counted(operand, loop, seen); });
}

bool is_counted_exit(const BasicBlock& exiting, const Loop& loop, const DominatorTree& tree) {
  SmallPtrSet<const Value*, 16> seen;
  const auto* branch = dyn_cast<BranchInst>(exiting.getTerminator());
  return branch && tree.dominates(&exiting, loop.getLoopLatch()) && !loop.isLoopInvariant(branch->getCondition()) &&
         is_counted(branch->getCondition(), loop, seen);
}

const Value* without_bit_casts(const Value* value) {
  while (const auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

// Whether `condition` has the value `outcome` only if the exchange failed.
bool means_failure(const Value* condition, bool outcome, const AtomicCmpXchgInst& exchange, const Value* seen) {
  if (const auto* succeeded = dyn_cast<ExtractValueInst>(condition)) {
    return succeeded->getAggregateOperand() == &exchange && !outcome;
  }
  // Floating-point numbers will not do, since a NaN differs from itself.
  const auto* test = dyn_cast<ICmpInst>(condition);
  if (!test || test->getPredicate() != (outcome ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ)) return false;
  const auto compares = [&](const Value* value) {
    return any_of(test->operands(), [&](const Value* operand) { return without_bit_casts(operand) == value; });
  };
  return compares(seen) && compares(without_bit_casts(exchange.getCompareOperand()));
}

// `do { expected = seen; seen = atomicCAS(p, expected, ...); } while (seen != expected)` waits for nobody: it goes on
// only if another thread has just succeeded.
bool is_retry(const Instruction& poll, const Loop& loop) {
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&poll);
  const auto* expected = exchange ? dyn_cast<PHINode>(without_bit_casts(exchange->getCompareOperand())) : nullptr;
  if (!expected || expected->getParent() != loop.getHeader()) return false;
  const auto* seen =
      dyn_cast<ExtractValueInst>(without_bit_casts(expected->getIncomingValueForBlock(loop.getLoopLatch())));
  if (!seen || seen->getAggregateOperand() != exchange || !loop.isLoopInvariant(exchange->getPointerOperand()))
    return false;
  const auto* branch = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  return branch && branch->isConditional() &&
         means_failure(branch->getCondition(), branch->getSuccessor(0) == loop.getHeader(), *exchange, seen);
}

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
  if (polls.empty() || (polls.size() == 1 && is_retry(*polls[0], loop))) return 0;
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  // A second way out, such as a limit on the tries, does not make a wait any less of one.
  const auto is_counted = [&](BasicBlock* block) { return is_counted_exit(*block, loop, tree); };
  if (!exits.empty() && all_of(exits, is_counted)) return 0;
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
