// thread-jumps: clang routes a `break`, `continue` or `return` that leaves a scope through a block that only
// dispatches, which costs a loop a second test of its condition and its known trip count. LLVM turns jump threading off
// for GPUs, because copying a block delays reconvergence. This pass runs it for blocks that do next to nothing. It
// assumes that whatever involves other threads is marked convergent, since LLVM never copies that.
//
//   goes_on = c ? (work(), true) : false; if (goes_on) more();   ->   if (c) { work(); more(); }

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool thread_jumps(Function& function, FunctionAnalysisManager& analyses) {
  // The pass joins a chain of blocks by moving all that it has joined into each next one, which is quadratic.
  bool joined = false;
  for (BasicBlock& block : make_early_inc_range(function)) joined |= MergeBlockIntoPredecessor(&block);
  if (joined) analyses.invalidate(function, PreservedAnalyses::none());

  JumpThreadingPass threading(cost::longest_threaded_block);
  auto updater = std::make_unique<DomTreeUpdater>(analyses.getResult<DominatorTreeAnalysis>(function),
                                                  DomTreeUpdater::UpdateStrategy::Lazy);
  const bool changed = threading.runImpl(
      function, &analyses, &analyses.getResult<TargetLibraryAnalysis>(function),
      &analyses.getResult<TargetIRAnalysis>(function), &analyses.getResult<LazyValueAnalysis>(function),
      &analyses.getResult<AAManager>(function), std::move(updater), nullptr, nullptr);
  threading.getDomTreeUpdater()->flush();
  return joined || changed;
}

}  // namespace cuferry::tuning
