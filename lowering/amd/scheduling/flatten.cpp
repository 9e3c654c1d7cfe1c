// Functions are inlined from the leaves up, each simplified once. The calls that are then left are recursive or go
// through a pointer, and are taken in only if threads meet or wait behind them.
#include "lowering/amd/scheduling/flatten.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/amd/scheduling/events.hpp"
#include "lowering/amd/scheduling/flow.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/functions.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// The result of a function that stays a call is taken to differ between lanes.
constexpr unsigned largest_inlined_for_precision = 500;

bool inline_as(CallInst& call, Function& body, SmallVectorImpl<CallInst*>* new_calls = nullptr) {
  Function* callee = call.getCalledFunction();
  call.setCalledFunction(&body);
  InlineFunctionInfo information;
  if (!InlineFunction(call, information, false, nullptr, false).isSuccess()) {
    call.setCalledFunction(callee);
    return false;
  }
  for (CallBase* inner : information.InlinedCallSites) {
    if (new_calls) new_calls->push_back(cast<CallInst>(inner));
  }
  return true;
}

// A function may poll, and try again by calling itself.
void make_loops_of_tail_calls(Function& original, Function& copy, Machine& machine) {
  for (CallInst* call : instructions_of<CallInst>(copy)) {
    if (call->getCalledFunction() == &original) call->setCalledFunction(&copy);
  }
  machine.run("tailcallelim", copy);
  copy.replaceAllUsesWith(&original);
  // The others may be given addresses in frames that are about to move.
  for (CallInst* call : instructions_of<CallInst>(copy)) call->setTailCall(false);
}

// An operation among the lanes that happen to be active waits for nobody.
bool needs_others(const Instruction& instruction) {
  const Meeting meeting = meeting_of(instruction);
  if (meeting != Meeting::warp_operation) return meeting != Meeting::none;
  const Instruction* mask = active_mask_of(instruction);
  return !mask || mask->getParent() != instruction.getParent();
}

}  // namespace

Flattener::Flattener(Module& module, const Options& options, Machine& machine)
    : module_(module), options_(options), machine_(machine) {
  for (Function* function : definitions(module)) {
    if (!is_kernel(*function) && function->hasAddressTaken()) address_taken_.insert(function);
    for (const Instruction& instruction : instructions(*function)) {
      if (is_poll(instruction)) polling_.insert(function);
      if (is_poll(instruction) || meeting_of(instruction) != Meeting::none) concerned_.insert(function);
    }
  }
  add_callers(polling_);
  add_callers(concerned_);
}

Flattener::~Flattener() {
  for (Function* copy : copies_) copy->eraseFromParent();
}

SmallVector<Function*, 1> Flattener::callees_of(const CallInst& call) const {
  if (Function* callee = call.getCalledFunction()) {
    if (callee->isDeclaration() || is_warp_function(*callee)) return {};
    return {callee};
  }
  return to_vector<1>(make_filter_range(
      address_taken_, [&](const Function* callee) { return callee->getFunctionType() == call.getFunctionType(); }));
}

void Flattener::add_callers(DenseSet<const Function*>& functions) const {
  if (functions.empty()) return;
  DenseMap<const Function*, SmallVector<const Function*>> callers;
  for (Function* caller : definitions(module_)) {
    for (const CallInst* call : instructions_of<CallInst>(*caller)) {
      for (const Function* callee : callees_of(*call)) callers[callee].push_back(caller);
    }
  }
  for (auto pending = to_vector(functions); !pending.empty();) {
    for (const Function* caller : callers[pending.pop_back_val()]) {
      if (functions.insert(caller).second) pending.push_back(caller);
    }
  }
}

Function& Flattener::copy_of(Function& function) {
  ValueToValueMapTy map;
  Function* copy = CloneFunction(&function, map);
  copies_.insert(copy);
  return *copy;
}

Function& Flattener::inlined(Function& function) {
  if (const auto [known, is_new] = inlined_.try_emplace(&function); !is_new) return *known->second;
  Function& body = copy_of(function);
  for (CallInst* call : instructions_of<CallInst>(body)) {
    const auto callees = callees_of(*call);
    if (any_of(callees, [&](const Function* callee) { return polling_.contains(callee); }))
      call->addFnAttr(Attribute::get(body.getContext(), polls_attribute));
    Function* callee = call->getCalledFunction();
    if (!callee || callees.empty()) continue;
    const bool is_needed = meets_or_polls(*callee);
    if (!is_needed && !options_.debug && call->isNoInline()) continue;
    if (inlined_.contains(callee) && !inlined_.lookup(callee)) {
      recursive_.insert(callee);
      continue;
    }
    Function& inner = inlined(*callee);
    if (recursive_.contains(callee)) continue;
    // A call that is given the kernel's parameters by reference would make all of them seem to differ too.
    const bool is_forced = callee->hasFnAttribute(Attribute::AlwaysInline);
    if (is_needed || is_forced || inner.getInstructionCount() <= largest_inlined_for_precision) inline_as(*call, inner);
  }
  machine_.run("sroa,early-cse,simplifycfg", body);
  if (recursive_.contains(&function)) make_loops_of_tail_calls(function, body, machine_);
  return *(inlined_[&function] = &body);
}

// Those that meet or poll.
Functions Flattener::called_from(Function& function) {
  Functions reached;
  const auto add_callees = [&](Function& caller) {
    for (const CallInst* call : instructions_of<CallInst>(inlined(caller))) {
      for (Function* callee : callees_of(*call)) {
        if (meets_or_polls(*callee)) reached.insert(callee);
      }
    }
  };
  add_callees(function);
  for (std::size_t i = 0; i < reached.size(); ++i) add_callees(*reached[i]);
  return reached;
}

bool Flattener::meets_or_waits(Function& function) {
  if (!meets_or_polls(function)) return false;
  Functions reached = called_from(function);
  reached.insert(&function);
  return any_of(reached, [&](Function* each) {
    if (const auto known = meets_or_waits_.find(each); known != meets_or_waits_.end()) return known->second;
    Function& body = inlined(*each);
    machine_.run("instcombine<no-verify-fixpoint>,loop(loop-rotate)", body);
    if (any_of(instructions(body), needs_others)) return meets_or_waits_[each] = true;
    prepare_flow(body, machine_);
    return meets_or_waits_[each] = Flow(body).waits.any();
  });
}

void Flattener::absorb_calls(Function& body, Recursions& recursions) {
  for (SmallVector<CallInst*> pending(instructions_of<CallInst>(body)); !pending.empty();) {
    CallInst* call = pending.pop_back_val();
    for (Function* callee : callees_of(*call)) {
      if (!meets_or_waits(*callee)) continue;
      auto* direct = call->getCalledFunction() ? call : cast<CallInst>(&promoteCallWithIfThenElse(*call, callee));
      if (!called_from(*callee).contains(callee) && inline_as(*direct, inlined(*callee), &pending)) continue;
      if (recursions.contains(callee)) continue;
      Function& copy = copy_of(inlined(*callee));
      recursions[callee] = &copy;
      absorb_calls(copy, recursions);
    }
  }
}

Flattener::Flat Flattener::flatten(Function& kernel) {
  Function& body = inlined(kernel);
  Recursions recursions;
  absorb_calls(body, recursions);
  if (!recursions.empty()) embed_recursions(body, recursions);
  return {&body, !recursions.empty()};
}

}  // namespace cuferry::lowering::amd
