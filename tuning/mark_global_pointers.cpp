// Tells address-space inference that the pointers a kernel loads from memory point to global memory. That holds if the
// kernel lets no address of shared, local, constant or parameter memory escape: such an address means nothing outside
// the launch that formed it. The exception, a constant's, is looked for in the whole module.

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using namespace NVPTXAS;

// libdevice, printf and assert keep no pointer that they are given.
bool is_known_callee(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  if (!callee) return false;
  const StringRef name = callee->getName();
  return name == "vprintf" || name == "__assertfail" || name.starts_with("__nv_") || name.starts_with("__internal_");
}

// Whether `root`, or an address computed from it, is used other than to access memory.
bool escapes(const Value* root) {
  SmallVector<const Value*> pending{root};
  SmallPtrSet<const Value*, 16> seen;
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      const User* user = use.getUser();
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(user)) {
        if (seen.insert(user).second) pending.push_back(user);
      } else if (const auto* call = dyn_cast<CallBase>(user)) {
        if (!isa<MemIntrinsic, LifetimeIntrinsic>(call) && !is_known_callee(*call)) return true;
      } else if (isa<StoreInst>(user)) {
        if (use.getOperandNo() != StoreInst::getPointerOperandIndex()) return true;
      } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) {
        if (use.getOperandNo() != 0) return true;
      } else if (isa<ConstantArray>(user) && user->hasOneUser()) {
        if (!user->user_back()->getName().starts_with("llvm.")) return true;
      } else if (!isa<LoadInst, ICmpInst>(user)) {
        return true;
      }
    }
  }
  return false;
}

bool may_leak_address(const Instruction& instruction) {
  if (isa<AllocaInst>(instruction)) return escapes(&instruction);
  if (const auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction)) {
    return cast->getSrcAddressSpace() > ADDRESS_SPACE_GLOBAL && escapes(cast);
  }
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (!call) return false;
  if (const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand())) {
    return assembly->getAsmString().contains("cvta") || assembly->getAsmString().contains("mapa");
  }
  return isa<IntrinsicInst>(call) ? call->getType()->isPointerTy() : !is_known_callee(*call);
}

bool all_stored_pointers_are_global(const Function& kernel) {
  const auto leaks_argument = [](const Argument& argument) { return argument.hasByValAttr() && escapes(&argument); };
  const auto leaks_variable = [](const GlobalVariable& variable) {
    return variable.getAddressSpace() > ADDRESS_SPACE_GLOBAL && escapes(&variable);
  };
  return none_of(instructions(kernel), may_leak_address) && none_of(kernel.args(), leaks_argument) &&
         none_of(kernel.getParent()->globals(), leaks_variable);
}

}  // namespace

bool mark_global_pointers(Function& function, FunctionAnalysisManager&) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel) return false;
  PointerType* generic = PointerType::get(function.getContext(), ADDRESS_SPACE_GENERIC);
  SmallVector<Instruction*> loads;
  for (Instruction& instruction : instructions(function)) {
    if (isa<LoadInst>(instruction) && instruction.getType() == generic) loads.push_back(&instruction);
  }
  if (loads.empty() || !all_stored_pointers_are_global(function)) return false;

  for (Instruction* load : loads) {
    IRBuilder<> builder(load->getNextNode());
    Value* global = builder.CreateAddrSpaceCast(load, builder.getPtrTy(ADDRESS_SPACE_GLOBAL));
    load->replaceUsesWithIf(builder.CreateAddrSpaceCast(global, generic),
                            [&](const Use& use) { return use.getUser() != global; });
  }
  return true;
}

}  // namespace cuferry::tuning
