// localize-ptx-state: PTX's carry flag and named registers last from one statement to the next, and each thread has its
// own. Source code even passes them between functions, as in `add_cc(); addc();`, and counts on inlining. This pass
// assumes that they are globals with the translator's prefix, and that no value must cross a recursive or indirect
// call. It inlines functions until each value is written and read in one, and leaves local variables in place of the
// globals. Most values are read right after they are written, and cause no inlining.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/portable/passes.hpp"
#include "lowering/ptx/registers.hpp"

namespace cuferry::lowering {
namespace {

llvm::GlobalVariable* accessed_state(llvm::Instruction& instruction) {
  auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(llvm::getLoadStorePointerOperand(&instruction));
  return variable && variable->getName().starts_with(ptx::state_prefix) ? variable : nullptr;
}

llvm::Function* defined_callee(llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

void forward_stores(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    llvm::DenseMap<llvm::GlobalVariable*, llvm::Value*> stored;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      if (defined_callee(instruction)) stored.clear();
      llvm::GlobalVariable* variable = accessed_state(instruction);
      if (!variable) continue;
      if (llvm::isa<llvm::StoreInst>(instruction)) {
        stored[variable] = instruction.getOperand(0);
      } else if (llvm::Value* value = stored.lookup(variable)) {
        instruction.replaceAllUsesWith(value);
        instruction.eraseFromParent();
      }
    }
  }
}

void erase_if_never_read(llvm::GlobalVariable& variable) {
  if (llvm::any_of(variable.users(), llvm::IsaPred<llvm::LoadInst>)) return;
  while (!variable.use_empty()) llvm::cast<llvm::Instruction>(variable.user_back())->eraseFromParent();
}

struct Accesses {
  bool any = false;
  bool reads = false;
  bool reads_callers_value = false;
};

Accesses find_accesses(llvm::Function& function) {
  llvm::DenseMap<llvm::GlobalVariable*, llvm::SmallVector<llvm::Instruction*>> stores;
  llvm::SmallVector<llvm::Instruction*> loads;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::GlobalVariable* variable = accessed_state(instruction)) {
      (llvm::isa<llvm::StoreInst>(instruction) ? stores[variable] : loads).push_back(&instruction);
    }
  }
  if (loads.empty()) return {!stores.empty()};
  const llvm::DominatorTree dominators(function);
  return {true, true, llvm::any_of(loads, [&](llvm::Instruction* load) {
            return llvm::none_of(stores[accessed_state(*load)],
                                 [&](llvm::Instruction* store) { return dominators.dominates(store, load); });
          })};
}

// `known` has the functions that touch state, themselves or through their callees, and are not recursive.
Accesses gather(llvm::Function& function, const llvm::DenseMap<llvm::Function*, Accesses>& known) {
  llvm::SmallVector<llvm::CallBase*> calls;
  Accesses accesses = find_accesses(function);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const Accesses callee = known.lookup(defined_callee(instruction));
    if (callee.any) calls.push_back(llvm::cast<llvm::CallBase>(&instruction));
    accesses.any |= callee.any;
    accesses.reads |= callee.reads_callers_value;
  }
  if (!accesses.reads) return accesses;
  while (!calls.empty()) {
    llvm::InlineFunctionInfo info;
    llvm::InlineFunction(*calls.pop_back_val(), info);
    llvm::copy_if(info.InlinedCallSites, std::back_inserter(calls),
                  [&](llvm::CallBase* call) { return known.lookup(defined_callee(*call)).any; });
  }
  forward_stores(function);
  return find_accesses(function);
}

void make_local(llvm::GlobalVariable& variable) {
  llvm::DenseMap<llvm::Function*, llvm::AllocaInst*> slots;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    llvm::Function* function = llvm::cast<llvm::Instruction>(use.getUser())->getFunction();
    llvm::AllocaInst*& slot = slots[function];
    if (!slot) {
      slot = new llvm::AllocaInst(variable.getValueType(), 0, "", function->getEntryBlock().begin());
      new llvm::StoreInst(llvm::Constant::getNullValue(variable.getValueType()), slot, std::next(slot->getIterator()));
    }
    use.set(slot);
  }
  variable.eraseFromParent();
}

}  // namespace

void localize_ptx_state(llvm::Module& module) {
  llvm::SmallVector<llvm::GlobalVariable*> variables;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getName().starts_with(ptx::state_prefix)) variables.push_back(&variable);
  }
  if (variables.empty()) return;
  for (llvm::Function& function : module) forward_stores(function);
  for (llvm::GlobalVariable* variable : variables) erase_if_never_read(*variable);

  std::vector<std::pair<llvm::Function*, bool>> callees_first;
  {
    llvm::CallGraph graph(module);
    for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
      for (const llvm::CallGraphNode* node : *group) {
        if (node->getFunction()) callees_first.emplace_back(node->getFunction(), group.hasCycle());
      }
    }
  }
  llvm::DenseMap<llvm::Function*, Accesses> known;
  for (const auto& [function, is_recursive] : callees_first) {
    const Accesses accesses = gather(*function, known);
    if (!is_recursive) known[function] = accesses;
  }
  for (llvm::GlobalVariable* variable : variables) make_local(*variable);
}

}  // namespace cuferry::lowering
