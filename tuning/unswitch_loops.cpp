// unswitch-loops: copies a short loop for each outcome of a test of the kernel's parameters, so that its
// unrolled iterations are straight code whose loads overlap. LLVM's pass declines on a GPU, where a warp that is
// divided by the test would run both copies. This one takes only tests that all threads agree on, so that no warp is
// divided. It expects a clean-up to follow.
//
//   for (...) { if (bias) x += bias[i]; ... }   ->   if (bias) for (...) { x += bias[i]; ... } else for (...) { ... }

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"
#include "tuning/uniform_values.hpp"
#include "tuning/unroller.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

Value* uniform_test(const Loop& loop) {
  for (const BasicBlock* block : loop.blocks()) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    Value* test = branch && branch->isConditional() ? branch->getCondition() : nullptr;
    if (test && !isa<Constant>(test) && loop.isLoopInvariant(test) && depends_only_on_parameters(test)) return test;
  }
  return nullptr;
}

void settle(Value* test, ArrayRef<BasicBlock*> blocks, bool outcome) {
  test->replaceUsesWithIf(ConstantInt::getBool(test->getContext(), outcome), [&](const Use& use) {
    return is_contained(blocks, cast<Instruction>(use.getUser())->getParent());
  });
}

void unswitch(Loop& loop, Value* test, LoopInfo& loops, DominatorTree& dominators) {
  BasicBlock* choice = loop.getLoopPreheader();
  BasicBlock* preheader = SplitBlock(choice, choice->getTerminator(), &dominators, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> blocks;
  const Loop* twin = cloneLoopWithPreheader(preheader, choice, &loop, copies, ".else", &loops, &dominators, blocks);
  remapInstructionsInBlocks(blocks, copies);
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto& [from, exit] : exits) {
    for (PHINode& phi : exit->phis()) {
      Value* value = phi.getIncomingValueForBlock(from);
      phi.addIncoming(copies.count(value) != 0 ? &*copies[value] : value, cast<BasicBlock>(copies[from]));
    }
  }
  settle(test, loop.getBlocks(), true);
  settle(test, twin->getBlocks(), false);
  choice->getTerminator()->eraseFromParent();
  IRBuilder<> builder(choice);
  // The loop may never have reached its test.
  builder.CreateCondBr(builder.CreateFreeze(test), preheader, cast<BasicBlock>(copies[preheader]));
  dominators.recalculate(*choice->getParent());
}

}  // namespace

bool unswitch_loops(Function& function, FunctionAnalysisManager& analyses) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel) return false;
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  const auto is_wanted = [](const Loop* loop) {
    return uniform_test(*loop) && loop_size(*loop) <= cost::unswitch_limit;
  };
  if (none_of(loops.getLoopsInPreorder(), is_wanted)) return false;
  bool changed = false;
  // The unroller puts the loops in the form that copying needs.
  for (Loop* loop : Unroller(function, analyses).candidates()) {
    if (!is_wanted(loop) || !loop->isLoopSimplifyForm() || !loop->isSafeToClone() || synchronises(*loop)) continue;
    unswitch(*loop, uniform_test(*loop), loops, analyses.getResult<DominatorTreeAnalysis>(function));
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
