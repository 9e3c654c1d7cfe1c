// unroll-partially: unrolls the remaining innermost loops as nvcc does: by four if the body is small, or as `#pragma
// unroll N` says. Unlike LLVM's unroller it leaves the result open to ptxas, which unrolls further where registers
// allow, unless the loop has few trips. It guesses only at how many copies pay. A second loop runs the iterations left
// over, unless the trip count is proved a multiple; a loop with a convergent operation needs that proof.
//
//   for (i = 0; i < n; ++i) f(i);   ->   for (left = n / 4; left; --left, i += 4) { f(i); ... f(i + 3); } and the rest

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"
#include "tuning/unroller.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool has_part(const SCEV* expression, function_ref<bool(const SCEV*)> test) {
  return !isa<SCEVCouldNotCompute>(expression) && SCEVExprContains(expression, test);
}

// Whether `expression` reads a special register whose name begins with `name`.
bool reads_register(const SCEV* expression, StringRef name) {
  return has_part(expression, [&](const SCEV* part) {
    const auto* call = isa<SCEVUnknown>(part) ? dyn_cast<IntrinsicInst>(cast<SCEVUnknown>(part)->getValue()) : nullptr;
    StringRef callee = call ? call->getCalledFunction()->getName() : "";
    return callee.consume_front("llvm.nvvm.read.ptx.sreg.") && callee.starts_with(name);
  });
}

// `i += threads` with `int threads = blockDim.x`, up to a bound that is not constant: the usual way through a long row.
// nvcc unrolls it, but not `i += blockDim.x`, which may wrap.
bool walks_a_row(const Loop& loop, const SCEV* repeats) {
  const ICmpInst* test = loop.getLatchCmpInst();
  const auto* next = test ? dyn_cast<OverflowingBinaryOperator>(test->getOperand(0)) : nullptr;
  return next && next->hasNoSignedWrap() && !isa<Constant>(test->getOperand(1)) && !reads_register(repeats, "nctaid");
}

// Other loops that stride by the size of the block or the grid seldom repeat often enough to pay for the division.
bool strides_by_launch_size(const SCEV* repeats) {
  return has_part(repeats, [](const SCEV* part) {
    return isa<SCEVUDivExpr>(part) && reads_register(cast<SCEVUDivExpr>(part)->getRHS(), "");
  });
}

// The threads of a block divide the range among them, so each has few trips.
bool is_shared_by_threads(const SCEV* repeats) {
  return has_part(repeats, [](const SCEV* part) { return isa<SCEVUDivExpr>(part) && reads_register(part, "tid"); });
}

unsigned chosen_count(const Loop& loop, unsigned trip_multiple, ScalarEvolution& evolution) {
  if (!loop.isInnermost()) return 1;
  const SCEV* repeats = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  if (strides_by_launch_size(repeats) && !walks_a_row(loop, repeats)) return 1;
  unsigned count = cost::most_copies_without_remainder;
  while (count > cost::usual_unroll_count && trip_multiple % count != 0) count /= 2;
  const uint64_t size = loop_size(loop);
  const unsigned most_trips = evolution.getSmallConstantMaxTripCount(&loop);
  while (count > 1 && (size * count > cost::partial_unroll_limit || (most_trips != 0 && count >= most_trips)))
    count /= 2;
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
    if (count < 2 || loop_size(*loop) * count > cost::pragma_unroll_limit) continue;
    const bool remainder = trip_multiple % count != 0;
    // With a remainder loop, threads whose trip counts differ would wait at different copies of a barrier.
    if (remainder && synchronises(*loop)) continue;
    const bool is_final = asked || is_shared_by_threads(unroller.evolution().getSymbolicMaxBackedgeTakenCount(loop));
    if (!unroller.unroll(*loop, count, remainder)) continue;
    if (is_final) loop->setLoopAlreadyUnrolled();
    count_down(*loop, unroller.evolution());
  }
  return unroller.changed();
}

}  // namespace cuferry::tuning
