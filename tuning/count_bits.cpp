// count-bits: LLVM knows the loop that repeats `x &= x - 1` until no bit is left, but not that the GPU can count bits.
// This pass assumes a rotated loop of one block whose only exit is that test. It leaves the body as it is, and gives
// the loop a counter that starts at the number of trips. The passes that follow delete a loop that did nothing but
// count.
//
//   do { x &= x - 1; ++n; } while (x);   ->   left = max(popc(x), 1); do { x &= x - 1; ++n; } while (--left);

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool count_trips(Loop& loop) {
  using namespace PatternMatch;
  BasicBlock *body = loop.getHeader(), *before = loop.getLoopPredecessor();
  ICmpInst* test = loop.getLatchCmpInst();
  if (loop.getNumBlocks() != 1 || !before || !test || !test->isEquality() ||
      !hasNItemsOrLess(*body, cost::longest_bit_counting_loop))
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
