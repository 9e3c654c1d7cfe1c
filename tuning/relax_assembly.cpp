// relax-assembly: clang takes any inline PTX for a barrier or a shuffle, so a loop that converts a half is not
// unrolled, and the conversion neither leaves the loop nor enters a branch. This pass takes `convergent` from a
// statement whose every opcode is known to concern only the thread that runs it, and lets one that is pure arithmetic
// move. It assumes that pin-assembly has made volatile whatever depends on its place, and leaves volatile statements in
// their order.
//
//   call float asm "cvt.f32.f16 $0, $1;" convergent   ->   call float asm "cvt.f32.f16 $0, $1;" willreturn

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "tuning/assembly_effects.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool relax_assembly(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const auto* assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!assembly || !call->isConvergent()) continue;
    const AssemblyEffects effects = effects_of(*assembly);
    if (effects.is_convergent) continue;
    call->setNotConvergent();
    // No load is let past a store: programs that work in place do write what they have just read with __ldg.
    if (!assembly->hasSideEffects() && !effects.uses_state && !effects.accesses_memory &&
        !effects.reads_constant_memory)
      call->addFnAttr(Attribute::WillReturn);
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
