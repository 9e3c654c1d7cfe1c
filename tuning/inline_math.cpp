// Inlines the calls that hold_math kept, so that constant arguments and loop-invariant parts simplify.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool is_held(const CallBase* call) {
  return call && call->getCalledFunction() && call->getCalledFunction()->hasFnAttribute(held_attribute);
}

}  // namespace

bool inline_math(Function& function, FunctionAnalysisManager&) {
  SmallVector<CallBase*> calls;
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallBase>(&instruction); is_held(call)) calls.push_back(call);
  }
  const bool changed = !calls.empty();
  // Last first: each inlining splits its block, and moves what follows the call.
  while (!calls.empty()) {
    InlineFunctionInfo inlined;
    if (!InlineFunction(*calls.pop_back_val(), inlined).isSuccess()) continue;
    copy_if(inlined.InlinedCallSites, std::back_inserter(calls), is_held);
  }
  return changed;
}

}  // namespace cuferry::tuning
