// Conversions, divisions and atomics.
#include "lowering/cpu/arithmetic.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <cmath>

#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/shared_memory.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void expand_conversions(Function& function) {
  for (IntrinsicInst* call : instructions_of<IntrinsicInst>(function)) {
    const bool is_signed = call->getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!is_signed && call->getIntrinsicID() != Intrinsic::fptoui_sat) continue;
    Type* type = call->getType();
    const unsigned width = type->getScalarSizeInBits();
    if (type->isVectorTy() || width > 64) continue;
    IRBuilder<> builder(call);
    Value* x = call->getArgOperand(0);
    if (x->getType()->is16bitFPTy()) x = builder.CreateFPExt(x, builder.getFloatTy());
    const double limit = std::ldexp(1.0, width - is_signed);
    const APInt lowest = is_signed ? APInt::getSignedMinValue(width) : APInt::getZero(width);
    // PTX's cvt gives 0 for a NaN only if neither type has 64 bits.
    const bool is_wide = width == 64 || x->getType()->isDoubleTy();
    const APInt for_nan = is_wide ? APInt::getSignMask(width) : APInt::getZero(width);

    Value* result = is_signed ? builder.CreateFPToSI(x, type) : builder.CreateFPToUI(x, type);
    const auto choose = [&](CmpInst::Predicate test, double bound, const APInt& value) {
      Value* applies = builder.CreateFCmp(test, x, ConstantFP::get(x->getType(), bound));
      result = builder.CreateSelect(applies, builder.getInt(value), result);
    };
    choose(CmpInst::FCMP_ULT, is_signed ? -limit : 0.0, lowest);
    choose(CmpInst::FCMP_OGE, limit, ~lowest);
    if (for_nan != lowest) choose(CmpInst::FCMP_UNO, 0.0, for_nan);
    replace_instruction(*call, result);
  }
}

void guard_divisions(Function& function) {
  for (BinaryOperator* division : instructions_of<BinaryOperator>(function)) {
    if (!division->isIntDivRem()) continue;
    Value* divisor = division->getOperand(1);
    if (auto* known = dyn_cast<Constant>(divisor); known && !known->isNullValue() && !known->isAllOnesValue()) continue;
    IRBuilder<> builder(division);
    Type* type = division->getType();
    const Instruction::BinaryOps operation = division->getOpcode();
    const bool is_signed = operation == Instruction::SDiv || operation == Instruction::SRem;
    Value* ones = Constant::getAllOnesValue(type);
    Value* by_zero = builder.CreateIsNull(divisor);
    Value* by_minus_one = builder.CreateICmpEQ(divisor, ones);
    Value* traps = is_signed ? builder.CreateOr(by_zero, by_minus_one) : by_zero;
    Value* safe = builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor);
    Value* result = builder.CreateBinOp(operation, division->getOperand(0), safe);
    if (operation == Instruction::SDiv) result = builder.CreateSelect(by_minus_one, builder.CreateNeg(result), result);
    replace_instruction(*division, builder.CreateSelect(by_zero, ones, result));
  }
}

void narrow_atomic_scopes(Function& function) {
  const SyncScope::ID block_scope = function.getContext().getOrInsertSyncScopeID("block");
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.isAtomic()) continue;
    const bool stays_in_block = isa<FenceInst>(instruction)
                                    ? getAtomicSyncScopeID(&instruction) == block_scope
                                    : is_shared(*instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0));
    setAtomicSyncScopeID(&instruction, stays_in_block ? SyncScope::SingleThread : SyncScope::System);
  }
}

void unlock_atomics(Function& function) {
  for (Instruction* instruction : instructions_of(function)) {
    if (!instruction->isAtomic() || getAtomicSyncScopeID(instruction) != SyncScope::SingleThread) continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(instruction)) {
      lowerAtomicRMWInst(update);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(instruction)) {
      lowerAtomicCmpXchgInst(exchange);
    }
  }
}

}  // namespace cuferry::lowering::cpu
