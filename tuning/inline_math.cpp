// inline-math: inlines the calls that hold-math kept, and those inside them, so that constant arguments and
// loop-invariant parts simplify. It assumes that they do not recurse, as libdevice's do not. It leaves other calls.
//
//   call float @__nv_powf(float %x, float 2.0)   ->   the body of __nv_powf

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
