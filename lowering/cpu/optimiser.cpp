// Callees are finished before their callers, with cheap passes; only what is left afterwards gets the costly ones.
#include "lowering/cpu/optimiser.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/unrolling.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr char tidy[] = "sroa,early-cse,simplifycfg";

// No jump threading or unswitching, which would take lanes apart that the source brings together, and no widening of
// induction variables, which would double their vectors.
constexpr char find_loops[] = "instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,loop-deletion)";
constexpr char simplify[] =
    "loop(loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm,loop-rotate),loop(loop-unroll-full),sroa,gvn<no-pre;no-load-pre>,dse,"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg";

// Past this many instructions, a function takes in only small callees and those that only it calls.
constexpr unsigned growth_limit = 12000;
constexpr unsigned small_function = 60;

class Inliner {
 public:
  Inliner(Module& module, Target& target) : effects_(module), target_(target) {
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
      if (inline_calls(*function) || tidy_all) target_.run(tidy, *function);
      if (!recursive_.contains(function) && isInlineViable(*function).isSuccess()) {
        sizes_[function] = function->getInstructionCount();
      }
    }
  }

 private:
  bool inline_calls(Function& caller) {
    unsigned size = caller.getInstructionCount();
    bool changed = false;
    for (CallBase* call : instructions_of<CallBase>(caller)) {
      Function* callee = call->getCalledFunction();
      const auto known = sizes_.find(callee);
      if (known == sizes_.end()) continue;
      const bool needed = callee->hasFnAttribute(Attribute::AlwaysInline) || (effects_.of(*callee) & effect_suspends);
      const bool rare = callee->hasFnAttribute(Attribute::Cold) && callee->hasFnAttribute(Attribute::NoInline);
      const bool affordable =
          size + known->second < growth_limit || known->second < small_function || callee->hasOneUse();
      if (!needed && (rare || !affordable)) continue;
      InlineFunctionInfo inlining;
      if (!InlineFunction(*call, inlining).isSuccess()) continue;
      size += known->second;
      changed = true;
    }
    return changed;
  }

  const Effects effects_;
  Target& target_;
  std::vector<Function*> order_;
  DenseSet<const Function*> recursive_;
  DenseMap<const Function*, unsigned> sizes_;  // of the functions that may be inlined
};

void simplify_all(Module& module, Target& target) {
  target.run("globaldce", module);
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    target.run(find_loops, function);
    limit_unrolling(function);
    target.run(simplify, function);
  }
}

unsigned count_indirect_calls(Module& module) {
  unsigned count = 0;
  for (Function& function : module) {
    count += count_if(instructions_of<CallBase>(function), [](const CallBase* call) { return is_indirect(*call); });
  }
  return count;
}

}  // namespace

void optimise_threads(Module& module, Target& target) {
  const bool has_indirect_calls = count_indirect_calls(module) != 0;
  Inliner(module, target).run(true);
  simplify_all(module, target);
  if (!has_indirect_calls) return;
  // Some have become direct.
  Inliner(module, target).run(false);
  simplify_all(module, target);
}

}  // namespace cuferry::lowering::cpu
