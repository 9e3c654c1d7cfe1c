// The base of a linear value is what lane 0 would hold, whether or not that lane is active, so it is computed with
// wrapping arithmetic. Its guard is a few scalar operations on the first and the last lane.
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/cpu/vector/lanes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class LinearEmitter {
 public:
  LinearEmitter(Lanes& lanes, Instruction& original)
      : lanes_(lanes), builder_(lanes.builder), original_(original), rule_(lanes.plan.shapes.rule_for(original)) {}

  Emitted emit() {
    Emitted result{nullptr, compute_base(), builder_.getTrue()};
    for (Value* operand : original_.operands()) {
      const Emitted known = lanes_.emitted(operand);
      result.valid = builder_.CreateAnd(result.valid, known.valid);
      if (!known.vector && !lanes_.shape(operand).exact) result.depth = std::max(result.depth, known.depth + 1);
    }
    if (rule_.guard != Guard::none) result.valid = builder_.CreateAnd(result.valid, guard());
    return result;
  }

 private:
  Value* first(unsigned operand) { return lanes_.base(original_.getOperand(operand)); }
  std::int64_t span(unsigned operand) {
    return lanes_.shape(original_.getOperand(operand)).stride * (lanes_.width - 1);
  }
  Constant* number(unsigned operand, std::int64_t value) {
    return ConstantInt::getSigned(first(operand)->getType(), value);
  }
  Value* last(unsigned operand) { return builder_.CreateAdd(first(operand), number(operand, span(operand))); }

  Value* compute_base() {
    if (rule_.guard == Guard::choice) return first(rule_.bits);
    const auto* either = dyn_cast<PossiblyDisjointInst>(&original_);
    if (either && either->isDisjoint()) return builder_.CreateAdd(first(0), first(1));
    if (const auto* cast = dyn_cast<CastInst>(&original_)) {
      return builder_.CreateCast(extends_sign(*cast) ? Instruction::SExt : cast->getOpcode(), first(0),
                                 cast->getType());
    }
    if (rule_.guard == Guard::quotient) {
      const bool divides = original_.getOpcode() == Instruction::UDiv || original_.getOpcode() == Instruction::SDiv;
      return builder_.CreateBinOp(divides ? Instruction::UDiv : Instruction::URem, first(0), first(1));
    }
    if (const auto* operation = dyn_cast<BinaryOperator>(&original_)) {
      return builder_.CreateBinOp(operation->getOpcode(), first(0), first(1));
    }
    Instruction* copy = original_.clone();
    for (Use& operand : copy->operands()) operand.set(lanes_.base(operand));
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    return builder_.Insert(copy);
  }

  Value* stays_in_range(unsigned operand, bool is_signed) {
    if (span(operand) == 0) return builder_.getTrue();
    const CmpInst::Predicate rises = is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    return builder_.CreateICmp(span(operand) > 0 ? rises : CmpInst::getSwappedPredicate(rises), first(operand),
                               last(operand));
  }

  Value* compares_alike(CmpInst::Predicate predicate) {
    const unsigned moving = span(0) ? 0 : 1;
    if (ICmpInst::isEquality(predicate)) {
      Value* lowest = span(moving) > 0 ? first(moving) : last(moving);
      return builder_.CreateICmpUGT(builder_.CreateSub(first(1 - moving), lowest),
                                    number(moving, std::abs(span(moving))));
    }
    Value* at_first = builder_.CreateICmp(predicate, first(0), first(1));
    Value* last_left = last(0);
    Value* at_last = builder_.CreateICmp(predicate, last_left, last(1));
    Value* alike = builder_.CreateICmpEQ(at_first, at_last);
    return builder_.CreateAnd(alike, stays_in_range(moving, CmpInst::isSigned(predicate)));
  }

  Value* has_one_quotient() {
    const bool is_signed = original_.getOpcode() == Instruction::SDiv || original_.getOpcode() == Instruction::SRem;
    Value* remainder = builder_.CreateURem(first(0), first(1));
    Value* holds = builder_.CreateICmpUGT(builder_.CreateSub(first(1), remainder), number(0, span(0)));
    holds = builder_.CreateAnd(holds, stays_in_range(0, is_signed));
    // A divisor of zero leaves all ones as the remainder, which the test above would pass.
    holds = builder_.CreateAnd(holds, builder_.CreateICmpULT(remainder, first(1)));
    return is_signed ? builder_.CreateAnd(holds, builder_.CreateIsNotNeg(builder_.CreateOr(first(0), first(1))))
                     : holds;
  }

  Value* takes_linear_operand() {
    const auto* extreme = dyn_cast<MinMaxIntrinsic>(&original_);
    if (!extreme) return rule_.bits == 1 ? first(0) : builder_.CreateNot(first(0));
    const unsigned taken = rule_.bits;
    const CmpInst::Predicate wins = CmpInst::getNonStrictPredicate(extreme->getPredicate());
    // Lanes that do not wrap are in order, so the one nearest to the bound speaks for all.
    const bool is_last = (span(taken) > 0) == ICmpInst::isLE(wins);
    Value* at_nearest = builder_.CreateICmp(wins, is_last ? last(taken) : first(taken), first(1 - taken));
    return builder_.CreateAnd(at_nearest, stays_in_range(taken, extreme->isSigned()));
  }

  Value* guard() {
    switch (rule_.guard) {
      case Guard::window: {
        Value* window = builder_.getInt(APInt::getLowBitsSet(first(0)->getType()->getIntegerBitWidth(), rule_.bits));
        return builder_.CreateICmpULE(builder_.CreateAnd(first(0), window),
                                      builder_.CreateSub(window, number(0, span(0))));
      }
      case Guard::no_wrap:
        return stays_in_range(0, extends_sign(original_));
      case Guard::quotient:
        return has_one_quotient();
      case Guard::compare:
        return compares_alike(cast<ICmpInst>(original_).getPredicate());
      case Guard::choice:
        return takes_linear_operand();
      default:
        return builder_.getTrue();
    }
  }

  Lanes& lanes_;
  Lanes::Builder& builder_;
  Instruction& original_;
  const Rule rule_;
};

}  // namespace

Emitted emit_linear(Lanes& lanes, Instruction& original) { return LinearEmitter(lanes, original).emit(); }

Value* count_off_lanes(Lanes& lanes, Value* original_condition) {
  auto* test = dyn_cast<ICmpInst>(original_condition);
  if (!test || lanes.shape(test).is_uniform()) return nullptr;
  const unsigned moving = lanes.shape(test->getOperand(0)).is_uniform() ? 1 : 0;
  const Shape shape = lanes.shape(test->getOperand(moving));
  // With an aligned base, the lanes do not wrap.
  const bool counts = shape.is_linear() && shape.exact && shape.stride == 1 && shape.zero_bits >= Log2_32(lanes.width);
  if (!counts || !lanes.shape(test->getOperand(1 - moving)).is_uniform()) return nullptr;

  Lanes::Builder& builder = lanes.builder;
  Value* first = builder.CreateFreeze(lanes.base(test->getOperand(moving)));
  Value* bound = builder.CreateFreeze(lanes.base(test->getOperand(1 - moving)));
  CmpInst::Predicate predicate = moving ? test->getSwappedPredicate() : test->getPredicate();
  const bool is_inverse = predicate == CmpInst::ICMP_NE || ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate);
  if (is_inverse) predicate = CmpInst::getInversePredicate(predicate);

  Value* distance = builder.CreateSub(bound, first);
  Value* is_inside = builder.CreateICmpULT(distance, ConstantInt::get(distance->getType(), lanes.width));
  const auto bits = [&](std::int64_t value) { return ConstantInt::getSigned(lanes.mask_type(), value); };
  Value* at_bound = builder.CreateShl(bits(1), builder.CreateZExtOrTrunc(distance, lanes.mask_type()));
  const bool is_equality = predicate == CmpInst::ICMP_EQ;
  Value* some = is_equality
                    ? at_bound
                    : builder.CreateSub(ICmpInst::isLT(predicate) ? at_bound : builder.CreateShl(at_bound, 1), bits(1));
  Value* result = builder.CreateSelect(is_inside, some, bits(is_equality ? 0 : -1));
  // skip-idle-gangs looks for this test.
  Value* has_lanes = builder.CreateICmp(is_equality ? CmpInst::ICMP_ULE : predicate, first, bound);
  result = builder.CreateSelect(has_lanes, result, bits(0));
  return is_inverse ? builder.CreateNot(result) : result;
}

}  // namespace cuferry::lowering::cpu
