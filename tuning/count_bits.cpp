// Gives a loop that only counts how often `x &= x - 1` leaves bits its trip count, the population count of x. The
// passes that follow then replace the loop by that. LLVM knows the idiom, but not that the GPU has the instruction.

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// The word, its counter, three steps, the test and the branch, with room for a conversion.
constexpr size_t longest_body = 8;

bool count_trips(Loop& loop) {
  using namespace PatternMatch;
  BasicBlock *body = loop.getHeader(), *before = loop.getLoopPredecessor();
  ICmpInst* test = loop.getLatchCmpInst();
  if (loop.getNumBlocks() != 1 || !before || !test || !test->isEquality() || !hasNItemsOrLess(*body, longest_body))
    return false;
  auto* branch = cast<BranchInst>(body->getTerminator());
  const bool repeats_if_true = branch->getSuccessor(0) == body;
  Value *rest = test->getOperand(0), *value = nullptr;
  if (repeats_if_true != (test->getPredicate() == ICmpInst::ICMP_NE) || !match(test->getOperand(1), m_Zero()) ||
      !match(rest, m_c_And(m_Add(m_Value(value), m_AllOnes()), m_Deferred(value)))) {
    return false;
  }
  auto* word = dyn_cast<PHINode>(value);
  if (!word || word->getParent() != body || word->getNumIncomingValues() != 2 ||
      word->getIncomingValueForBlock(body) != rest)
    return false;

  // The body runs once even for a word of zero.
  IRBuilder<> builder(before->getTerminator());
  Value* one = ConstantInt::get(word->getType(), 1);
  Value* bits = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, word->getIncomingValueForBlock(before));
  Value* trips = builder.CreateBinaryIntrinsic(Intrinsic::umax, bits, one);
  builder.SetInsertPoint(body->begin());
  PHINode* left = builder.CreatePHI(word->getType(), 2, "left");
  builder.SetInsertPoint(branch);
  Value* next = builder.CreateSub(left, one);
  left->addIncoming(trips, before);
  left->addIncoming(next, body);
  branch->setCondition(builder.CreateICmp(test->getPredicate(), next, test->getOperand(1)));
  return true;
}

}  // namespace

bool count_bits(Function& function, FunctionAnalysisManager& analyses) {
  bool changed = false;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) changed |= count_trips(*loop);
  return changed;
}

}  // namespace cuferry::tuning
