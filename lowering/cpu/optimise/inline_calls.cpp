// inline-calls: only what is in a kernel's own body is vectorised, so nearly everything is inlined, and always what
// waits for other threads. This pass assumes nothing. Callees are finished before their callers, with cheap passes. It
// leaves calls of functions that are recursive, indirect, cold or too large, and those of warp functions. It removes
// the functions that are left unused.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <vector>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/kernels.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr char tidy[] = "sroa,early-cse,simplifycfg";

class Inliner {
 public:
  Inliner(Module& module, Machine& machine) : effects_(module), machine_(machine) {
    const CallGraph graph(module);
    // The graph is walked from outside callers, and that leaves out nothing that is alive.
    for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
      for (const CallGraphNode* node : *component) {
        Function* function = node->getFunction();
        if (!function || function->isDeclaration()) continue;
        order_.push_back(function);
        if (component.hasCycle()) recursive_.insert(function);
      }
    }
  }

  void run(bool tidy_all) {
    for (Function* function : order_) {
      if (take_in_callees(*function) || tidy_all) machine_.run(tidy, *function);
      if (!recursive_.contains(function) && isInlineViable(*function).isSuccess()) {
        sizes_[function] = function->getInstructionCount();
      }
    }
  }

 private:
  bool take_in_callees(Function& caller) {
    unsigned size = caller.getInstructionCount();
    bool changed = false;
    for (CallBase* call : instructions_of<CallBase>(caller)) {
      Function* callee = call->getCalledFunction();
      const auto known = sizes_.find(callee);
      if (known == sizes_.end() || is_warp_function(*callee)) continue;
      const bool needed = callee->hasFnAttribute(Attribute::AlwaysInline) || (effects_.of(*callee) & effect_suspends);
      const bool rare = callee->hasFnAttribute(Attribute::Cold) && callee->hasFnAttribute(Attribute::NoInline);
      const bool affordable =
          size + known->second < cost::inlining_limit || known->second < cost::small_function || callee->hasOneUse();
      if (!needed && (rare || !affordable)) continue;
      InlineFunctionInfo inlining;
      if (!InlineFunction(*call, inlining).isSuccess()) continue;
      size += known->second;
      changed = true;
    }
    return changed;
  }

  const Effects effects_;
  Machine& machine_;
  std::vector<Function*> order_;
  DenseSet<const Function*> recursive_;
  DenseMap<const Function*, unsigned> sizes_;  // of the functions that may be inlined
};

}  // namespace

void inline_calls(Module& module, Machine& machine, bool tidy_all) {
  Inliner(module, machine).run(tidy_all);
  machine.run("globaldce", module);
}

}  // namespace cuferry::lowering::cpu
