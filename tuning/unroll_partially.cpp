// Unrolls the remaining innermost loops as nvcc does: by four if the body is small, or as `#pragma unroll N` says.
// Unlike LLVM's unroller it leaves the result open to ptxas, which unrolls further where registers allow.

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "tuning/passes.hpp"
#include "tuning/unroller.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

constexpr uint64_t size_limit = 200;
constexpr uint64_t pragma_limit = 40000;
constexpr unsigned usual_count = 4;
constexpr unsigned most_without_remainder = 16;

// With a remainder loop, threads whose trip counts differ would wait at different copies of a barrier.
bool synchronises(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      return call && call->isConvergent() && (!call->isInlineAsm() || call->mayHaveSideEffects());
    });
  });
}

// A loop that strides by the size of the block or the grid seldom repeats often enough to pay for the division.
bool strides_by_launch_size(const Loop& loop, ScalarEvolution& evolution) {
  const auto is_special_register = [](const SCEV* part) {
    return isa<SCEVUnknown>(part) && isa<IntrinsicInst>(cast<SCEVUnknown>(part)->getValue());
  };
  const auto is_such_quotient = [&](const SCEV* part) {
    return isa<SCEVUDivExpr>(part) && SCEVExprContains(cast<SCEVUDivExpr>(part)->getRHS(), is_special_register);
  };
  const SCEV* repeats = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute>(repeats) && SCEVExprContains(repeats, is_such_quotient);
}

unsigned chosen_count(const Loop& loop, unsigned trip_multiple, ScalarEvolution& evolution) {
  if (!loop.isInnermost() || strides_by_launch_size(loop, evolution)) return 1;
  unsigned count = most_without_remainder;
  while (count > usual_count && trip_multiple % count != 0) count /= 2;
  const uint64_t size = loop_size(loop);
  const unsigned most_trips = evolution.getSmallConstantMaxTripCount(&loop);
  while (count > 1 && (size * count > size_limit || (most_trips != 0 && count >= most_trips))) count /= 2;
  return count;
}

// A counter that ends at zero needs no register for its bound, and is one that ptxas always recognises.
void count_down(Loop& loop, ScalarEvolution& evolution) {
  BasicBlock *latch = loop.getLoopLatch(), *preheader = loop.getLoopPreheader();
  if (!latch || !preheader || !loop.isLoopExiting(latch)) return;
  auto* branch = dyn_cast<BranchInst>(latch->getTerminator());
  const SCEV* repeats = evolution.getExitCount(&loop, latch);
  SCEVExpander expander(evolution, "trips");
  if (!branch || isa<SCEVCouldNotCompute>(repeats) || !expander.isSafeToExpandAt(repeats, preheader->getTerminator()))
    return;
  Type* type = repeats->getType();
  Value* trips =
      expander.expandCodeFor(evolution.getAddExpr(repeats, evolution.getOne(type)), type, preheader->getTerminator());
  IRBuilder<> builder(loop.getHeader(), loop.getHeader()->begin());
  PHINode* left = builder.CreatePHI(type, 2, "left");
  builder.SetInsertPoint(branch);
  Value* next = builder.CreateAdd(left, Constant::getAllOnesValue(type));
  left->addIncoming(trips, preheader);
  left->addIncoming(next, latch);
  branch->setCondition(branch->getSuccessor(0) == loop.getHeader() ? builder.CreateIsNotNull(next)
                                                                   : builder.CreateIsNull(next));
  evolution.forgetLoop(&loop);
}

}  // namespace

bool unroll_partially(Function& function, FunctionAnalysisManager& analyses) {
  if (analyses.getResult<LoopAnalysis>(function).empty()) return false;
  Unroller unroller(function, analyses);
  for (Loop* loop : unroller.candidates()) {
    const unsigned trip_multiple = unroller.evolution().getSmallConstantTripMultiple(loop);
    const auto asked = getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count");
    const unsigned count = asked ? *asked : chosen_count(*loop, trip_multiple, unroller.evolution());
    // LLVM's unroller, which runs later, would take a bare `#pragma unroll` as a demand for eight copies.
    if (!asked && hasUnrollTransformation(loop) == TM_ForcedByUser) {
      loop->setLoopID(
          makePostTransformationMetadata(function.getContext(), loop->getLoopID(), {"llvm.loop.unroll."}, {}));
    }
    if (count < 2 || loop_size(*loop) * count > pragma_limit) continue;
    const bool remainder = trip_multiple % count != 0;
    if (remainder && synchronises(*loop)) continue;
    if (!unroller.unroll(*loop, count, remainder)) continue;
    if (asked) loop->setLoopAlreadyUnrolled();
    count_down(*loop, unroller.evolution());
  }
  return unroller.changed();
}

}  // namespace cuferry::tuning
