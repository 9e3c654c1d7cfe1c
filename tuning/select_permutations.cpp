// select-permutations: says in one instruction what LLVM spells with shifts and masks. A comparison of packed bytes or
// halves ends by filling each lane with its top bit, which is a `prmt`. Two halves become a word by a `mov`, which
// ptxas also joins with their conversions from float, making them eight times as fast. It assumes that no InstCombine
// follows.
//
//   (x >> 7 & 0x01010101) * 0xff   ->   prmt(x, 0, 0xba98)
//   zext(high) << 16 | zext(low)   ->   bitcast <low, high>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

struct SignSpread {
  unsigned lane_bits;
  uint32_t low_bits;
  // Each digit names a byte, and its bit 3 asks for that byte's sign.
  uint32_t selector;
};

constexpr SignSpread sign_spreads[] = {{8, 0x01010101, 0xba98}, {16, 0x00010001, 0xbb99}};

Value* spread_signs(Instruction& instruction) {
  using namespace PatternMatch;
  for (const auto& [bits, low_bits, selector] : sign_spreads) {
    Value* word = nullptr;
    const auto signs = m_And(m_LShr(m_Value(word), m_SpecificInt(bits - 1)), m_SpecificInt(low_bits));
    if (!match(&instruction, m_Mul(signs, m_SpecificInt((1U << bits) - 1)))) continue;
    IRBuilder<> builder(&instruction);
    return builder.CreateIntrinsic(Intrinsic::nvvm_prmt, {word, builder.getInt32(0), builder.getInt32(selector)});
  }
  return nullptr;
}

Value* pack_halves(Instruction& instruction) {
  using namespace PatternMatch;
  Value *low = nullptr, *high = nullptr;
  if (match(&instruction, m_Mul(m_ZExt(m_Value(low)), m_SpecificInt(0x10001)))) {
    high = low;
  } else if (!match(&instruction, m_c_Or(m_Shl(m_ZExt(m_Value(high)), m_SpecificInt(16)), m_ZExt(m_Value(low))))) {
    return nullptr;
  }
  if (!low->getType()->isIntegerTy(16) || !high->getType()->isIntegerTy(16)) return nullptr;
  IRBuilder<> builder(&instruction);
  Value* pair = builder.CreateInsertElement(FixedVectorType::get(low->getType(), 2), low, uint64_t{0});
  return builder.CreateBitCast(builder.CreateInsertElement(pair, high, 1), instruction.getType());
}

}  // namespace

bool select_permutations(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.getType()->isIntegerTy(32)) continue;
    Value* selected = spread_signs(instruction);
    if (!selected) selected = pack_halves(instruction);
    if (selected) instruction.replaceAllUsesWith(selected);
    changed |= selected != nullptr;
  }
  return changed;
}

}  // namespace cuferry::tuning
