// use-dot-products: dp4a becomes one instruction, where the architecture has one for its signs. This pass assumes the
// form that translate-ptx gives it, which the optimiser would take apart.
//
//   reduce.add(sext(<4 x i8> a) * sext(<4 x i8> b)) + c   ->   sdot4(a, b, c)
#include <llvm/IR/PatternMatch.h>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void use_dot_products(Function& function, const Machine& machine) {
  using namespace PatternMatch;
  for (Instruction* sum : instructions_of(function)) {
    Instruction *a = nullptr, *b = nullptr;
    Value* start = nullptr;
    const auto products = m_Intrinsic<Intrinsic::vector_reduce_add>(m_Mul(m_Instruction(a), m_Instruction(b)));
    if (!sum->getType()->isIntegerTy(32) || !match(sum, m_Add(products, m_Value(start)))) continue;
    IRBuilder<> builder(sum);
    const auto is_bytes = [&](const Instruction* factor) {
      return isa<SExtInst, ZExtInst>(factor) &&
             factor->getOperand(0)->getType() == FixedVectorType::get(builder.getInt8Ty(), 4);
    };
    if (!is_bytes(a) || !is_bytes(b)) continue;
    const auto word = [&](Instruction* factor) { return builder.CreateBitCast(factor->getOperand(0), sum->getType()); };
    const auto replace = [&](StringRef name, ArrayRef<Value*> operands) {
      replace_instruction(*sum, builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID(name), operands));
    };
    const bool a_is_signed = isa<SExtInst>(a), b_is_signed = isa<SExtInst>(b);
    Value* clamps = builder.getFalse();
    if (machine.has("dot8-insts")) {
      replace("llvm.amdgcn.sudot4",
              {builder.getInt1(a_is_signed), word(a), builder.getInt1(b_is_signed), word(b), start, clamps});
    } else if (a_is_signed == b_is_signed && machine.has(a_is_signed ? "dot1-insts" : "dot7-insts")) {
      replace(a_is_signed ? "llvm.amdgcn.sdot4" : "llvm.amdgcn.udot4", {word(a), word(b), start, clamps});
    }
  }
}

}  // namespace cuferry::lowering::amd
