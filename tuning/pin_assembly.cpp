// pin-assembly: LLVM takes an asm statement without `volatile` for a function of its operands, which it may merge with
// its twin, drop or reorder. Programs that work with nvcc pass values between such statements through named registers,
// the carry flag and memory. This pass assumes that no other has run. It makes every statement volatile that is not
// known to depend on its operands alone, so all of those stay in the program's order. It is needed for right results.
//
//   call i32 asm "addc.u32 $0, 0, 0;" memory(none)   ->   call i32 asm sideeffect "addc.u32 $0, 0, 0;"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "tuning/assembly_effects.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool pin(CallInst& call) {
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (!assembly || assembly->hasSideEffects()) return false;
  const AssemblyEffects effects = effects_of(*assembly);
  if (!effects.uses_state && !effects.accesses_memory) return false;
  call.setCalledOperand(InlineAsm::get(assembly->getFunctionType(), assembly->getAsmString(),
                                       assembly->getConstraintString(), /*hasSideEffects=*/true));
  const bool spares_memory = call.doesNotAccessMemory() && !effects.accesses_memory;
  call.setMemoryEffects(spares_memory ? MemoryEffects::inaccessibleMemOnly() : MemoryEffects::unknown());
  return true;
}

}  // namespace

bool pin_assembly(Module& module) {
  bool changed = false;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (auto* call = dyn_cast<CallInst>(&instruction)) changed |= pin(*call);
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
