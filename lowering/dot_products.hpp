// The form in which dp4a reaches a back end, which must look for it before the optimiser takes it apart.
//
//   reduce.add(sext(<4 x i8> a) * sext(<4 x i8> b)) + start
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <optional>

namespace cuferry::lowering {

struct DotProduct {
  llvm::Value* a;  // These two are words of four bytes.
  llvm::Value* b;
  llvm::Value* start;
  bool a_is_signed;
  bool b_is_signed;
};

// The words are cast just before `sum`.
inline std::optional<DotProduct> match_dot_product(llvm::Instruction& sum) {
  using namespace llvm;
  using namespace PatternMatch;
  Instruction *a = nullptr, *b = nullptr;
  Value* start = nullptr;
  const auto products = m_Intrinsic<Intrinsic::vector_reduce_add>(m_Mul(m_Instruction(a), m_Instruction(b)));
  if (!sum.getType()->isIntegerTy(32) || !match(&sum, m_Add(products, m_Value(start)))) return std::nullopt;
  IRBuilder<> builder(&sum);
  const auto is_bytes = [&](const Instruction* factor) {
    return isa<SExtInst, ZExtInst>(factor) &&
           factor->getOperand(0)->getType() == FixedVectorType::get(builder.getInt8Ty(), 4);
  };
  if (!is_bytes(a) || !is_bytes(b)) return std::nullopt;
  const auto word = [&](Instruction* factor) { return builder.CreateBitCast(factor->getOperand(0), sum.getType()); };
  return DotProduct{word(a), word(b), start, isa<SExtInst>(a), isa<SExtInst>(b)};
}

}  // namespace cuferry::lowering
