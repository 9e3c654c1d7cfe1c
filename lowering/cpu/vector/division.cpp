// No vector unit that we use divides integers, but a double holds the quotient of two 32-bit ones exactly enough.
// Longer ones take that way behind a guard that they are small, as indices nearly always are.
#include "lowering/cpu/vector/lanes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class Divider {
 public:
  Divider(Lanes& lanes, Instruction& original)
      : lanes_(lanes),
        builder_(lanes.builder),
        original_(original),
        is_signed_(original.getOpcode() == Instruction::SDiv || original.getOpcode() == Instruction::SRem),
        is_remainder_(original.getOpcode() == Instruction::URem || original.getOpcode() == Instruction::SRem),
        dividend_(lanes.vector(original.getOperand(0))),
        divisor_(lanes.shape(original.getOperand(1)).is_uniform() ? lanes.base(original.getOperand(1))
                                                                  : lanes.vector(original.getOperand(1))) {}

  Value* divide_words() { return divide(dividend_, divisor_, is_signed_); }

  Value* divide_long_words() {
    if (const auto* known = dyn_cast<ConstantInt>(divisor_); known && known->getValue().isPowerOf2())
      return divide(dividend_, divisor_, is_signed_);
    // Signed operands are moved up by half of their range, which leaves out the one quotient that overflows.
    constexpr std::uint64_t range = 1ULL << 31;
    const auto shifted = [&](Value* value) {
      return spread(builder_.CreateAdd(value, ConstantInt::get(value->getType(), is_signed_ ? range / 2 : 0)));
    };
    Value* dividend = shifted(dividend_);
    Value* both = builder_.CreateOr(dividend, shifted(divisor_));
    Value* large = lanes_.to_bits(builder_.CreateIsNotNull(builder_.CreateAnd(both, -range)));
    const auto in_words = [&] {
      const auto word = [&](Value* value) {
        return builder_.CreateTrunc(value, value->getType()->getWithNewBitWidth(32));
      };
      Value* low = word(dividend_);
      return builder_.CreateSExt(divide(low, word(divisor_), true), dividend_->getType());
    };
    return lanes_.either(builder_.CreateIsNull(builder_.CreateAnd(large, lanes_.mask)), in_words,
                         [&] { return lanes_.run_in_each_lane(original_); });
  }

 private:
  Value* spread(Value* value) { return value->getType()->isVectorTy() ? value : lanes_.splat(value); }

  Value* divide(Value* dividend, Value* divisor, bool is_signed) {
    const auto* known = dyn_cast<ConstantInt>(divisor);
    if (known && !known->isZero() && !known->isMinusOne()) {
      const auto operation = is_remainder_ ? (is_signed ? Instruction::SRem : Instruction::URem)
                                           : (is_signed ? Instruction::SDiv : Instruction::UDiv);
      return builder_.CreateBinOp(operation, dividend, spread(divisor));
    }
    const auto to_double = [&](Value* value) {
      return builder_.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                                 value->getType()->getWithNewType(builder_.getDoubleTy()));
    };
    Value* above = to_double(dividend);
    Value* below = to_double(divisor);
    // A reciprocal that is a little too large never leaves a whole quotient short, and carries no other to the next.
    Value* quotient =
        below->getType()->isVectorTy()
            ? builder_.CreateFDiv(above, below)
            : builder_.CreateFMul(above,
                                  spread(builder_.CreateFDiv(ConstantFP::get(below->getType(), 1 + 0x1p-40), below)));
    Type* type = dividend->getType();
    Value* result = builder_.CreateFreeze(
        builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, quotient, type));
    if (is_remainder_) result = builder_.CreateSub(dividend, builder_.CreateMul(result, spread(divisor)));
    return builder_.CreateOr(result, spread(builder_.CreateSExt(builder_.CreateIsNull(divisor), divisor->getType())));
  }

  Lanes& lanes_;
  Lanes::Builder& builder_;
  Instruction& original_;
  const bool is_signed_;
  const bool is_remainder_;
  Value* const dividend_;
  Value* const divisor_;  // a scalar if it is uniform
};

}  // namespace

Value* emit_division(Lanes& lanes, Instruction& original) {
  const unsigned bits = original.getType()->getIntegerBitWidth();
  if (bits <= 32) return Divider(lanes, original).divide_words();
  return bits == 64 ? Divider(lanes, original).divide_long_words() : nullptr;
}

}  // namespace cuferry::lowering::cpu
