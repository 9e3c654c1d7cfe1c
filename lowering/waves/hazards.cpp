#include "lowering/waves/hazards.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <bit>

#include "lowering/functions.hpp"
#include "lowering/kernels.hpp"
#include "lowering/machine.hpp"
#include "lowering/primitives.hpp"
#include "lowering/waves/rules.hpp"

namespace cuferry::lowering::waves {

using namespace llvm;

namespace {

// Where a block leads that does nothing but switch on `slot`, which holds `choice`; or null.
BasicBlock* cleanup_target(BasicBlock& block, const Value* slot, const ConstantInt* choice) {
  const auto work = find_if(block, [](const Instruction& marker) { return !marker.isLifetimeStartOrEnd(); });
  if (isa<BranchInst>(*work)) return block.getSingleSuccessor();
  auto* dispatch = dyn_cast_or_null<SwitchInst>(work->getNextNode());
  if (!dispatch || dispatch->getCondition() != &*work || getLoadStorePointerOperand(&*work) != slot) return nullptr;
  return dispatch->findCaseValue(choice)->getCaseSuccessor();
}

// clang leaves a scope by noting in a slot where to go next, and switching on that, so a `break` would seem to stay in
// its loop. LLVM's own threading of jumps would also take apart the loops that the source ends by a flag.
void restore_jumps(Function& function) {
  constexpr unsigned deepest_scope = 16;
  for (BasicBlock& block : function) {
    const auto* note = dyn_cast_or_null<StoreInst>(block.getTerminator()->getPrevNode());
    const auto* choice = note ? dyn_cast<ConstantInt>(note->getValueOperand()) : nullptr;
    if (!choice || !isa<AllocaInst>(note->getPointerOperand())) continue;
    BasicBlock* next = block.getSingleSuccessor();
    for (unsigned depth = 0; next && depth < deepest_scope; ++depth) {
      const bool is_dispatch = isa<SwitchInst>(next->getTerminator());
      next = cleanup_target(*next, note->getPointerOperand(), choice);
      if (next && is_dispatch && !isa<PHINode>(next->front())) block.getTerminator()->setSuccessor(0, next);
    }
  }
}

// libcu++ reads the pointer in an atomic_ref as volatile, which would hide the address that it polls.
void free_private_pointers(Function& function) {
  for (LoadInst* load : instructions_of<LoadInst>(function)) {
    const bool is_private = isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
    if (load->isVolatile() && load->getType()->isPointerTy() && is_private) load->setVolatile(false);
  }
}

StringRef pipeline_for(const Function& function) {
  // The function that shuffles a value has a loop over its words.
  const auto shuffles = [](const Instruction& call) { return called_primitive(call) == Primitive::shuffle; };
  if (any_of(instructions(function), shuffles)) return "sroa,loop(loop-unroll-full),sroa";
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return back_edges.empty() ? "sroa,simplifycfg" : "sroa";
}

}  // namespace

bool is_warp_operation(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  return primitive == Primitive::shuffle || primitive == Primitive::ballot || primitive == Primitive::match ||
         primitive == Primitive::warp_sync;
}

bool is_barrier(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  return primitive == Primitive::barrier || primitive == Primitive::barrier_count || primitive == Primitive::grid_sync;
}

bool meets_or_polls(const Instruction& instruction) {
  return is_warp_operation(instruction) || is_barrier(instruction) || instruction.isAtomic() ||
         instruction.isVolatile() || called_primitive(instruction) == Primitive::sleep;
}

void flatten(Module& module, Machine& machine) {
  for (Function* function : definitions(module)) {
    function->removeFnAttr(Attribute::OptimizeNone);
    function->removeFnAttr(Attribute::NoInline);
    if (function->getCallingConv() != CallingConv::PTX_Kernel) function->addFnAttr(Attribute::AlwaysInline);
    restore_jumps(*function);
    removeUnreachableBlocks(*function);
    machine.run(pipeline_for(*function), *function);
  }
  for (Function* function : definitions(module)) {
    for (CallBase* call : instructions_of<CallBase>(*function)) call->removeFnAttr(Attribute::NoInline);
  }
  machine.run("always-inline,globaldce,function(sroa<preserve-cfg>)", module);
  for (Function* function : definitions(module)) free_private_pointers(*function);
  machine.run("function(sroa<preserve-cfg>,early-cse,sccp,instsimplify,lower-switch,loop-simplify,lcssa)", module);
}

std::vector<Hazard> find_hazards(Function& function, Widths widths) {
  if (none_of(instructions(function), meets_or_polls)) return {};
  const bool is_kernel = function.getCallingConv() == CallingConv::PTX_Kernel;
  if (const unsigned bound = is_kernel ? facts_of(function).launch_bound : 0) {
    widths.wave = std::min(widths.wave, std::bit_ceil(bound));
  }
  const Divergence divergence(function, widths);
  std::vector<Hazard> hazards;
  find_missed_meetings(divergence, hazards);
  find_waits(divergence, hazards);
  // Only its callers show which threads enter any other function.
  for (Hazard& hazard : hazards) hazard.is_evident &= is_kernel;
  return hazards;
}

}  // namespace cuferry::lowering::waves
