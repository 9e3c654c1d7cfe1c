// The measure of a loop's size, and the call of LLVM's unroller.

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"
#include "tuning/unroller.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

uint64_t instruction_size(const Instruction& instruction) {
  if (isa<SIToFPInst, UIToFPInst, FPExtInst, FPTruncInst>(instruction)) return 1;
  if (isa<PHINode, CastInst, ExtractValueInst, InsertValueInst, FreezeInst>(instruction)) return 0;
  if (isa<LoadInst, StoreInst>(instruction)) return cost::access_size;
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return address->hasAllConstantIndices() ? 0 : 1;
  if (const auto* branch = dyn_cast<BranchInst>(&instruction)) return branch->isConditional() ? 1 : 0;
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
    if (intrinsic->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.")) return cost::matrix_operation_size;
    return intrinsic->isAssumeLikeIntrinsic() ? 0 : 1;
  }
  if (const auto* call = dyn_cast<CallBase>(&instruction); call && !call->isInlineAsm()) {
    const Function* callee = call->getCalledFunction();
    return callee && callee->hasFnAttribute(held_attribute) ? callee->getInstructionCount() : cost::call_size;
  }
  return instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ? cost::division_size : 1;
}

// The fields of a float4 are separate accesses here, but one instruction. The first one's alignment says how wide.
class WideAccesses {
 public:
  bool joins_earlier(const Instruction& instruction) {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer) return false;
    int64_t offset = 0;
    const Value* base = GetPointerBaseWithConstantOffset(pointer, offset, instruction.getDataLayout());
    auto& [start, end] = spans_[{base, instruction.getOpcode()}];
    if (start < offset && offset < end) return true;
    start = offset;
    end = offset + static_cast<int64_t>(std::min(getLoadStoreAlignment(&instruction).value(), cost::widest_access));
    return false;
  }

 private:
  DenseMap<std::pair<const Value*, unsigned>, std::pair<int64_t, int64_t>> spans_;
};

}  // namespace

uint64_t loop_size(const Loop& loop) {
  uint64_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    WideAccesses accesses;
    for (const Instruction& instruction : *block) {
      if (!accesses.joins_earlier(instruction)) size += instruction_size(instruction);
    }
  }
  return size;
}

bool synchronises(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      return call && call->isConvergent();
    });
  });
}

Unroller::Unroller(Function& function, FunctionAnalysisManager& analyses)
    : function_(function),
      analyses_(analyses),
      loops_(analyses.getResult<LoopAnalysis>(function)),
      evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)) {
  auto& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto& assumptions = analyses.getResult<AssumptionAnalysis>(function);
  for (Loop* loop : to_vector(loops_)) {
    changed_ |= simplifyLoop(loop, &dominators, &loops_, &evolution_, &assumptions, nullptr, /*PreserveLCSSA=*/false);
  }
  for (Loop* loop : loops_) changed_ |= formLCSSARecursively(*loop, dominators, &loops_, &evolution_);
}

SmallVector<Loop*> Unroller::candidates() const {
  SmallVector<Loop*> candidates = loops_.getLoopsInPreorder();
  erase_if(candidates,
           [](Loop* loop) { return (hasUnrollTransformation(loop) & TM_Disable) || !loop->isLoopSimplifyForm(); });
  std::ranges::reverse(candidates);
  return candidates;
}

bool Unroller::unroll(Loop& loop, unsigned count, bool remainder) {
  const UnrollLoopOptions options{
      .Count = count,
      .Runtime = remainder,
      .AllowExpensiveTripCount = true,
      .UnrollRemainder = !loop.isOutermost() && count <= cost::most_copies_with_straight_remainder,
      .SCEVExpansionBudget = cost::trip_count_budget};
  OptimizationRemarkEmitter remarks(&function_);
  const LoopUnrollResult result =
      UnrollLoop(&loop, options, &loops_, &evolution_, &analyses_.getResult<DominatorTreeAnalysis>(function_),
                 &analyses_.getResult<AssumptionAnalysis>(function_), &analyses_.getResult<TargetIRAnalysis>(function_),
                 &remarks, /*PreserveLCSSA=*/true);
  changed_ |= result != LoopUnrollResult::Unmodified;
  return result == LoopUnrollResult::PartiallyUnrolled;
}

}  // namespace cuferry::tuning
