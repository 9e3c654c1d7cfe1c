// separate-atomics: where all threads of a warp update one integer, ptxas has one thread do it for them all.
// SimplifyCFG would merge the updates on two sides of a branch into one with a choice of addresses, and so lose that.
// It leaves operations whose memory-model annotations differ, so this pass gives each its own. Annotations with
// different prefixes relax nothing.
//
//   atomicrmw add ptr %hits, i32 1 monotonic   ->   ... !mmra !{!"cuferry.atomic.0", !"apart"}

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MemoryModelRelaxationAnnotations.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool separate_atomics(Function& function, FunctionAnalysisManager&) {
  unsigned count = 0;
  for (Instruction& instruction : instructions(function)) {
    if (!isa<AtomicRMWInst>(instruction) || !instruction.getType()->isIntegerTy()) continue;
    const std::string prefix = "cuferry.atomic." + std::to_string(count++);
    instruction.setMetadata(LLVMContext::MD_mmra, MMRAMetadata::getTagMD(function.getContext(), prefix, "apart"));
  }
  // No analysis reads the annotations.
  return false;
}

}  // namespace cuferry::tuning
