// select-conversions: makes each saturating conversion to an integer the one cvt.rzi that nvcc emits, which saturates
// by itself; the back end would add three comparisons and selections. The two differ only for a NaN, which C++ leaves
// undefined, and which then converts as with nvcc. It assumes that LLVM has finished folding, and leaves other widths.
//
//   call i32 @llvm.fptosi.sat(float %x)   ->   call i32 @llvm.nvvm.f2i.rz(float %x)

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

Intrinsic::ID hardware_conversion(const IntrinsicInst& call) {
  using namespace Intrinsic;
  // By source (float, double), by result (32, 64 bits), by sign (signed, unsigned).
  constexpr ID conversions[2][2][2] = {{{nvvm_f2i_rz, nvvm_f2ui_rz}, {nvvm_f2ll_rz, nvvm_f2ull_rz}},
                                       {{nvvm_d2i_rz, nvvm_d2ui_rz}, {nvvm_d2ll_rz, nvvm_d2ull_rz}}};
  const bool is_unsigned = call.getIntrinsicID() == fptoui_sat;
  if (!is_unsigned && call.getIntrinsicID() != fptosi_sat) return not_intrinsic;
  const Type *from = call.getArgOperand(0)->getType(), *to = call.getType();
  if (!(from->isFloatTy() || from->isDoubleTy()) || !(to->isIntegerTy(32) || to->isIntegerTy(64))) return not_intrinsic;
  return conversions[from->isDoubleTy()][to->isIntegerTy(64)][is_unsigned];
}

}  // namespace

bool select_conversions(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const Intrinsic::ID conversion = call ? hardware_conversion(*call) : Intrinsic::not_intrinsic;
    if (conversion == Intrinsic::not_intrinsic) continue;
    call->replaceAllUsesWith(IRBuilder<>(call).CreateIntrinsic(conversion, {call->getArgOperand(0)}));
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
