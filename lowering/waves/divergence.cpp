#include "lowering/waves/divergence.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace cuferry::lowering::waves {

using namespace llvm;

namespace {

BitVector reached_from(const BasicBlock* start, const Loop* loop) {
  BitVector reached(start->getParent()->getMaxBlockNumber());
  for (SmallVector<const BasicBlock*> pending{start}; !pending.empty();) {
    const BasicBlock* block = pending.pop_back_val();
    if (reached[block->getNumber()]) continue;
    if (loop && (block == loop->getHeader() || !loop->contains(block))) continue;
    reached.set(block->getNumber());
    append_range(pending, successors(block));
  }
  return reached;
}

void add_guards_of(const BasicBlock* block, const DominatorTree& tree, Guards& guards);

// A condition may have been kept in a bool, or returned by a function.
void add_guard(const Value* condition, bool outcome, const DominatorTree& tree, Guards& guards) {
  using namespace PatternMatch;
  if (isa<Constant>(condition) || is_contained(guards, Guard{condition, outcome})) return;
  guards.push_back({condition, outcome});
  const Value *first = nullptr, *second = nullptr;
  if (match(condition, m_Not(m_Value(first)))) return add_guard(first, !outcome, tree, guards);
  if (outcome ? match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))
              : match(condition, m_LogicalOr(m_Value(first), m_Value(second)))) {
    add_guard(first, outcome, tree, guards);
    return add_guard(second, outcome, tree, guards);
  }
  const auto* phi = dyn_cast<PHINode>(condition);
  if (!phi) return;
  const Value* other = ConstantInt::getBool(phi->getContext(), !outcome);
  if (count(phi->incoming_values(), other) + 1 != phi->getNumIncomingValues()) return;
  for (const Use& input : phi->incoming_values()) {
    if (input == other) continue;
    add_guard(input, outcome, tree, guards);
    add_guards_of(phi->getIncomingBlock(input), tree, guards);
  }
}

void add_guards_of(const BasicBlock* block, const DominatorTree& tree, Guards& guards) {
  for (const DomTreeNode* node = tree.getNode(block); node && (node = node->getIDom());) {
    const auto* branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    if (!branch || !branch->isConditional()) continue;
    for (const unsigned side : {0, 1}) {
      const BasicBlockEdge edge(node->getBlock(), branch->getSuccessor(side));
      if (tree.dominates(edge, block)) add_guard(branch->getCondition(), side == 0, tree, guards);
    }
  }
}

}  // namespace

Divergence::Divergence(Function& analysed, Widths widths)
    : function(analysed), widths(widths), tree(analysed), loops(tree), values(analysed, tree, loops, widths) {
  for (const BasicBlock& block : function) {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional() || !tree.isReachableFromEntry(&block)) continue;
    const LaneBits lanes = values.of(branch->getCondition()).lanes();
    if (!lanes.possible) continue;
    const BasicBlock *first = branch->getSuccessor(0), *second = branch->getSuccessor(1);
    const Loop* loop = loops.getLoopFor(&block);
    while (loop && !(loop->contains(first) && loop->contains(second))) loop = loop->getParentLoop();
    forks.push_back({branch, lanes, loop, {reached_from(first, loop), reached_from(second, loop)}});
  }
}

Guards Divergence::guards_of(const Instruction& instruction) const {
  Guards guards;
  add_guards_of(instruction.getParent(), tree, guards);
  return guards;
}

Threads Divergence::threads_under(ArrayRef<Guard> guards) const {
  Threads threads = ~Threads();
  for (const auto& [condition, outcome] : guards) {
    const Variation value = values.of(condition);
    for (unsigned thread = 0; value.is_exact() && thread < block_threads; ++thread) {
      if ((value.offset(thread) != 0) != outcome) threads.reset(thread);
    }
  }
  return threads;
}

bool Divergence::contradict(const Guard& first, const Guard& second) const {
  return isImpliedCondition(first.condition, second.condition, function.getDataLayout(), first.outcome) ==
             !second.outcome ||
         threads_under({first, second}).none();
}

}  // namespace cuferry::lowering::waves
