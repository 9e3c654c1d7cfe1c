// mark-global-pointers: tells address-space inference that the pointers a kernel loads from memory point to global
// memory. An address of shared, local or parameter memory means nothing outside the launch that formed it, so it is
// enough that neither the kernel nor a callee lets one escape. A constant's address lasts, and any code of the program
// may have stored it. So the pass assumes that the module is the whole program, and does nothing under -rdc.
//
//   %row = load ptr, ptr %table   ->   ... and its users get addrspacecast (addrspacecast %row to global) to generic

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "abi/attributes.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using namespace NVPTXAS;

// printf and assert keep no pointer that they are given.
bool only_reports(const CallBase& call) {
  return is_contained({"vprintf", "__assertfail"}, call.getCalledOperand()->getName());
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
        if (!only_reports(*call) && !(call->isArgOperand(&use) && call->doesNotCapture(use.getOperandNo())))
          return true;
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

// Whether it makes a generic address of a number, as __cvta_shared_to_generic(0) does.
bool holds_bare_address(const Value* operand) {
  const auto* expression = dyn_cast<ConstantExpr>(operand);
  if (!expression) return false;
  const auto* cast = dyn_cast<AddrSpaceCastOperator>(expression);
  if (cast && cast->getSrcAddressSpace() > ADDRESS_SPACE_GLOBAL) return !isa<GlobalVariable>(getUnderlyingObject(cast));
  return any_of(expression->operands(), holds_bare_address);
}

using Functions = SmallSetVector<const Function*, 4>;

// Adds a callee to `reached`, to be asked in its turn.
bool may_leak_address(const Instruction& instruction, Functions& reached) {
  if (any_of(instruction.operands(), holds_bare_address)) return true;
  if (isa<AllocaInst>(instruction)) return escapes(&instruction);
  if (const auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction)) {
    return cast->getSrcAddressSpace() > ADDRESS_SPACE_GLOBAL && escapes(cast);
  }
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (!call || only_reports(*call)) return false;
  if (const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand())) {
    // No other instruction of PTX yields a generic address of such memory.
    const auto is_in_text = [&](StringRef opcode) { return assembly->getAsmString().contains(opcode); };
    return is_in_text("cvta") || is_in_text("mapa") || is_in_text("call");
  }
  if (isa<IntrinsicInst>(call)) return call->getType()->isPointerTy();
  const Function* callee = call->getCalledFunction();
  if (!callee || callee->isDeclaration()) return true;
  reached.insert(callee);
  return false;
}

bool all_stored_pointers_are_global(const Function& kernel) {
  const auto leaks_argument = [](const Argument& argument) { return argument.hasByValAttr() && escapes(&argument); };
  const auto leaks_variable = [](const GlobalVariable& variable) {
    return variable.getAddressSpace() > ADDRESS_SPACE_GLOBAL && escapes(&variable);
  };
  Functions reached;
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {
    const Function& function = *reached[i];
    const auto leaks = [&](const Instruction& instruction) { return may_leak_address(instruction, reached); };
    if (any_of(function.args(), leaks_argument) || any_of(instructions(function), leaks)) return false;
  }
  return none_of(kernel.getParent()->globals(), leaks_variable);
}

}  // namespace

bool mark_global_pointers(Function& function, FunctionAnalysisManager&) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel ||
      !function.getParent()->getModuleFlag(attributes::whole_program))
    return false;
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
