// The form in which prmt reaches a back end, which must look for it before the optimiser takes it apart. Each nibble of
// the selectors' low half picks one of the eight bytes of two words, or with its top bit that byte's sign.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <array>
#include <optional>

namespace cuferry::lowering {

// The two words and the selectors.
using BytePermute = std::array<llvm::Value*, 3>;

// The operands may also be vectors of words.
inline llvm::Value* expand_byte_permute(llvm::IRBuilderBase& builder, const BytePermute& operands) {
  using llvm::Value;
  const auto [a, b, selectors] = operands;
  Value* result = nullptr;
  for (unsigned i = 0; i < 4; ++i) {
    Value* selector = i ? builder.CreateLShr(selectors, 4 * i) : selectors;
    Value* word = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(selector, 4)), a, b);
    Value* byte = builder.CreateTrunc(builder.CreateLShr(word, builder.CreateShl(builder.CreateAnd(selector, 3), 3)),
                                      a->getType()->getWithNewBitWidth(8));
    Value* sign = builder.CreateAShr(byte, 7);
    byte = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(selector, 8)), byte, sign);
    byte = builder.CreateZExt(byte, a->getType());
    result = i ? builder.CreateOr(result, builder.CreateShl(byte, 8 * i)) : byte;
  }
  return result;
}

// Nothing if the selectors were constant, since the form then has no choices left. Inlining has dropped the signs if no
// selector can ask for them; the selectors are then masked just before `result`.
inline std::optional<BytePermute> match_byte_permute(llvm::Instruction& result) {
  using namespace llvm;
  using namespace PatternMatch;
  std::array<Value*, 4> bytes{};
  if (!result.getType()->isIntegerTy(32) ||
      !match(&result, m_Or(m_Or(m_Or(m_Value(bytes[0]), m_Value(bytes[1])), m_Value(bytes[2])), m_Value(bytes[3])))) {
    return std::nullopt;
  }
  const auto lacks = [](auto number, unsigned bit) {
    return m_SpecificICmp(CmpInst::ICMP_EQ, m_And(number, m_SpecificInt(bit)), m_Zero());
  };
  BytePermute first{};
  unsigned used = 0x7777;
  for (unsigned i = 0; i < 4; ++i) {
    Value *placed = bytes[i], *byte = nullptr, *selector = nullptr, *asks_for_sign = nullptr;
    if (i && !match(bytes[i], m_Shl(m_Value(placed), m_SpecificInt(8 * i)))) return std::nullopt;
    if (match(placed,
              m_ZExt(m_Select(m_Value(asks_for_sign), m_Value(byte), m_AShr(m_Deferred(byte), m_SpecificInt(7)))))) {
      used |= 8U << 4 * i;
    } else if (!match(placed, m_ZExt(m_Value(byte))) || asks_for_sign) {
      return std::nullopt;
    }
    BytePermute found{};
    const auto word = m_Select(lacks(m_Value(selector), 4), m_Value(found[0]), m_Value(found[1]));
    const auto distance = m_Shl(m_And(m_Deferred(selector), m_SpecificInt(3)), m_SpecificInt(3));
    if (!byte->getType()->isIntegerTy(8) || !match(byte, m_Trunc(m_LShr(word, distance)))) return std::nullopt;
    if (asks_for_sign && !match(asks_for_sign, lacks(m_Specific(selector), 8))) return std::nullopt;
    found[2] = selector;
    if (i && (!match(selector, m_LShr(m_Value(found[2]), m_SpecificInt(4 * i))) || found != first)) return std::nullopt;
    first = found;
  }
  if (first[2]->getType() != result.getType()) return std::nullopt;
  if (used != 0xffff) first[2] = IRBuilder<>(&result).CreateAnd(first[2], used);
  return first;
}

}  // namespace cuferry::lowering
