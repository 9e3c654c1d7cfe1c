// Unrolls the remaining innermost loops as nvcc does: by four if the body is small, or as `#pragma unroll N` says.
// Unlike LLVM's unroller it leaves the result open to ptxas, which unrolls further where registers allow.

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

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

unsigned chosen_count(const Loop& loop, unsigned trip_multiple, ScalarEvolution& evolution) {
  if (!loop.isInnermost()) return 1;
  unsigned count = most_without_remainder;
  while (count > usual_count && trip_multiple % count != 0) count /= 2;
  const uint64_t size = loop_size(loop);
  const unsigned most_trips = evolution.getSmallConstantMaxTripCount(&loop);
  while (count > 1 && (size * count > size_limit || (most_trips != 0 && count >= most_trips))) count /= 2;
  return count;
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
    if (unroller.unroll(*loop, count, remainder) && asked) loop->setLoopAlreadyUnrolled();
  }
  return unroller.changed();
}

}  // namespace cuferry::tuning
