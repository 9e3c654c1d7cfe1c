// A loop is taken to wait unless it provably ends by itself.
#include "lowering/polling.hpp"

#include <llvm/IR/Instructions.h>

namespace cuferry::lowering {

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

}  // namespace

bool may_wait(const Loop& loop, ArrayRef<const Instruction*> polls, const DominatorTree& tree) {
  if (polls.empty() || (polls.size() == 1 && is_retry(*polls[0], loop))) return false;
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  // A second way out, such as a limit on the tries, does not make a wait any less of one.
  return exits.empty() || !all_of(exits, [&](BasicBlock* block) { return is_counted_exit(*block, loop, tree); });
}

}  // namespace cuferry::lowering
