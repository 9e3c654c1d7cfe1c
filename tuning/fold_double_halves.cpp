// fold-double-halves: libdevice tests for special cases through intrinsics that split a double into its words, or join
// one. LLVM does not fold them, so pow(x, 2.5) would keep the tests of its exponent. This pass assumes nothing. It
// replaces each such call on constants by the same bits, and leaves the others.
//
//   call i32 @llvm.nvvm.d2i.hi(double 2.5)   ->   i32 0x40040000

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

Constant* folded(const IntrinsicInst& call) {
  switch (call.getIntrinsicID()) {
    case Intrinsic::nvvm_d2i_lo:
    case Intrinsic::nvvm_d2i_hi: {
      const auto* value = dyn_cast<ConstantFP>(call.getArgOperand(0));
      const unsigned first_bit = call.getIntrinsicID() == Intrinsic::nvvm_d2i_hi ? 32 : 0;
      if (!value) return nullptr;
      return ConstantInt::get(call.getType(), value->getValue().bitcastToAPInt().extractBits(32, first_bit));
    }
    case Intrinsic::nvvm_lohi_i2d: {
      const auto* low = dyn_cast<ConstantInt>(call.getArgOperand(0));
      const auto* high = dyn_cast<ConstantInt>(call.getArgOperand(1));
      if (!low || !high) return nullptr;
      return ConstantFP::get(call.getType(), APFloat(APFloat::IEEEdouble(), high->getValue().concat(low->getValue())));
    }
    default:
      return nullptr;
  }
}

}  // namespace

bool fold_double_halves(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    Constant* value = call ? folded(*call) : nullptr;
    if (!value) continue;
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
