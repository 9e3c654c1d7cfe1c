// keep-half-arithmetic: LLVM would take a pair of halves apart, and for most processors it rounds a fused product of
// them twice or calls a library. This pass assumes the form that translate-ptx gives such arithmetic, with a choice of
// the NaN after it. It leaves one call, for lower-half-arithmetic.
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/cpu/ir/half_arithmetic.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void keep_half_arithmetic(Function& function) {
  using namespace PatternMatch;
  SmallVector<WeakTrackingVH> replaced;
  for (SelectInst* choice : instructions_of<SelectInst>(function)) {
    Value* value = nullptr;
    if (!match(choice, m_Select(m_SpecificFCmp(CmpInst::FCMP_UNO, m_Value(value), m_Deferred(value)),
                                m_SpecificInt(0x7fff), m_BitCast(m_Deferred(value)))) ||
        !isa<Instruction>(value) || !value->getType()->getScalarType()->is16bitFPTy()) {
      continue;
    }
    const auto* result = cast<Instruction>(value);
    const bool fuses = match(result, m_Intrinsic<Intrinsic::fma>());
    if (!fuses && !is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul}, result->getOpcode()))
      continue;
    IRBuilder<> builder(choice);
    Type* bits = builder.getIntNTy(result->getType()->getPrimitiveSizeInBits());
    SmallVector<Value*, 3> operands;
    for (unsigned i = 0; i < (fuses ? 3 : 2); ++i)
      operands.push_back(builder.CreateBitCast(result->getOperand(i), bits));
    const HalfOperation operation{fuses ? "fma" : result->getOpcodeName(),
                                  result->getType()->getScalarType()->isBFloatTy()};
    choice->replaceAllUsesWith(
        builder.CreateBitCast(emit_half_operation(builder, operation, operands), choice->getType()));
    replaced.emplace_back(choice);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

}  // namespace cuferry::lowering::cpu
