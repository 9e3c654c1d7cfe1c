// separate-operands: an output of an asm statement may share a register with an input, so in a statement of several
// instructions the first can spoil what the second reads. nvcc has the same hazard, but not in the same places, and few
// authors know of it. This pass assumes nothing. It marks each output of such a statement as written early, which costs
// nothing once ptxas has assigned the real registers. It leaves a statement of one instruction.
//
//   asm "mul.lo.s32 $0, $1, 3; add.s32 $0, $0, $1;", "=r,r"   ->   asm "...", "=&r,r"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool separate(CallInst& call) {
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (!assembly || assembly->getAsmString().count(';') < 2) return false;
  SmallVector<std::string> constraints;
  for (const StringRef constraint : split(assembly->getConstraintString(), ',')) {
    const bool is_plain_output = constraint.size() == 2 && constraint.front() == '=';
    constraints.push_back(is_plain_output ? ("=&" + constraint.drop_front()).str() : constraint.str());
  }
  call.setCalledOperand(InlineAsm::get(assembly->getFunctionType(), assembly->getAsmString(), join(constraints, ","),
                                       assembly->hasSideEffects()));
  return call.getCalledOperand() != assembly;
}

}  // namespace

bool separate_operands(Module& module) {
  bool changed = false;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (auto* call = dyn_cast<CallInst>(&instruction)) changed |= separate(*call);
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
