// unroll-fully: unrolls loops completely, within the limits that nvcc was measured to have. The limit is higher where
// that makes the indices into a local array constant, so that it can live in registers. It takes only a loop whose
// greatest trip count LLVM proves, and keeps each exit that may come earlier. Threads in one iteration are in one copy,
// so barriers need no care. It leaves a loop under `#pragma unroll 1`, and expects a clean-up to follow.
//
//   for (int i = 0; i < 2; ++i) a[i] = i;   ->   a[0] = 0; a[1] = 1;

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"
#include "tuning/unroller.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool indexes_local_array(const Loop& loop) {
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      // A pointer may be stepped, and LLVM makes a phi of the two addresses in a loop of two trips.
      const bool is_carried =
          isa<PHINode>(instruction) && block == loop.getHeader() && instruction.getType()->isPointerTy();
      const bool is_indexed = isa<GetElementPtrInst>(instruction) && !loop.hasLoopInvariantOperands(&instruction);
      if (!is_carried && !is_indexed) continue;
      const Value* object = getUnderlyingObjectAggressive(&instruction);
      // clang makes a constant of a local array that is only read.
      const auto* table = dyn_cast<GlobalVariable>(object);
      if (isa<AllocaInst>(object) || (table && table->isConstant() && table->hasPrivateLinkage())) return true;
    }
  }
  return false;
}

// The most iterations, if they are few or one exit has a constant count. Other exits, such as a `break`, stay branches.
unsigned trip_count(const Loop& loop, ScalarEvolution& evolution) {
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  const auto is_counted = [&](const BasicBlock* exit) { return evolution.getSmallConstantTripCount(&loop, exit) != 0; };
  const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  return most <= cost::most_uncounted_trips || any_of(exits, is_counted) ? most : 0;
}

uint64_t size_limit(const Loop& loop, unsigned trips) {
  if (const auto count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count")) {
    return static_cast<unsigned>(*count) >= trips ? cost::pragma_unroll_limit : 0;
  }
  const bool is_forced = hasUnrollTransformation(&loop) == TM_ForcedByUser;
  if (indexes_local_array(loop))
    return is_forced ? cost::pragma_local_array_unroll_limit : cost::local_array_unroll_limit;
  return is_forced ? cost::pragma_unroll_limit : cost::full_unroll_limit;
}

}  // namespace

bool unroll_fully(Function& function, FunctionAnalysisManager& analyses) {
  if (analyses.getResult<LoopAnalysis>(function).empty()) return false;
  Unroller unroller(function, analyses);
  bool unrolled = false;
  // The size of a loop around an unrolled one means little until the copies have been simplified.
  SmallPtrSet<const Loop*, 8> postponed;
  for (Loop* loop : unroller.candidates()) {
    const unsigned trips = trip_count(*loop, unroller.evolution());
    const uint64_t size = std::max(loop_size(*loop), cost::loop_overhead + 1) - cost::loop_overhead;
    if (trips == 0 || postponed.contains(loop) || size * trips > size_limit(*loop, trips)) continue;
    for (const Loop* outer = loop->getParentLoop(); outer; outer = outer->getParentLoop()) postponed.insert(outer);
    unroller.unroll(*loop, trips, /*remainder=*/false);
    unrolled = true;
  }
  // A change of form alone keeps the analyses valid, and is no reason for another round.
  return unrolled;
}

}  // namespace cuferry::tuning
