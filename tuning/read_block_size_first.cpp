// read-block-size-first: of the factors of `blockIdx.x * blockDim.x`, ptxas puts the one read first in a uniform
// register. For the block's size that is one quick instruction. For its index it is a slow one, and the size then needs
// a load too, which a short kernel feels. This pass moves each reading of the size to the start of its basic block.
//
//   %i = ctaid.x(); %n = ntid.x()   ->   %n = ntid.x(); %i = ctaid.x()

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool read_block_size_first(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->getCalledFunction()->getName().starts_with("llvm.nvvm.read.ptx.sreg.ntid.")) continue;
    const auto start = instruction.getParent()->getFirstNonPHIOrDbgOrAlloca();
    if (&*start == call) continue;
    instruction.moveBefore(start);
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
