// The rules by which shapes pass through instructions. linear.cpp emits the bases and guards that they promise.
#include "lowering/cpu/vector/shapes.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr Shape uniform{Shape::linear};
constexpr Shape varying{Shape::varying};
constexpr std::int64_t widest_stride = 1 << 20;

bool can_be_linear(const Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

Shape meet(Shape a, Shape b) {
  if (a.kind == Shape::unknown) return b;
  if (b.kind == Shape::unknown) return a;
  if (!a.is_linear() || !b.is_linear() || a.stride != b.stride) return varying;
  return {Shape::linear, a.exact && b.exact, std::min(a.zero_bits, b.zero_bits), a.stride};
}

// The rules for an instruction whose operands are all linear, and not all uniform.
class LinearRules {
 public:
  LinearRules(const Shapes& shapes, const Instruction& instruction) : shapes_(shapes), instruction_(instruction) {
    for (const Value* operand : instruction.operands()) {
      exact_ &= shapes.of(operand).exact;
      level_ &= shapes.of(operand).stride == 0;
    }
  }

  Rule find() const {
    if (const auto* load = dyn_cast<LoadInst>(&instruction_)) {
      return level_ && load->isSimple() && !load->getType()->isIntegerTy(1) ? guarded(0, 0, Guard::reload)
                                                                            : Rule{varying};
    }
    if (instruction_.isIntDivRem()) return division();
    const bool is_arithmetic =
        isa<BinaryOperator, CastInst, ICmpInst, GetElementPtrInst, SelectInst, FreezeInst, MinMaxIntrinsic>(
            instruction_);
    if (!is_arithmetic) return {varying};
    if (level_) return plain(0, 0);
    if (isa<MinMaxIntrinsic>(instruction_)) return stride(0) && stride(1) ? Rule{varying} : choice(0, 1);
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
        return sum(1);
      case Instruction::Sub:
        return sum(-1);
      case Instruction::Mul:
        return constant(1) ? scaled(constant(1)->getSExtValue()) : Rule{varying};
      case Instruction::Shl:
        return constant(1) && constant(1)->getValue().ult(32) ? scaled(1LL << constant(1)->getZExtValue())
                                                              : Rule{varying};
      case Instruction::LShr:
      case Instruction::AShr:
        return shift_right();
      case Instruction::And:
        return mask();
      case Instruction::Or:
      case Instruction::Xor:
        return flip();
      case Instruction::SExt:
      case Instruction::ZExt:
        return fits_alignment(0) || is_far_from_wrapping() ? plain(stride(0), zero_bits(0))
                                                           : guarded(stride(0), zero_bits(0), Guard::no_wrap);
      case Instruction::IntToPtr:
        return instruction_.getOperand(0)->getType()->isIntegerTy(64) ? plain(stride(0), 0) : Rule{varying};
      case Instruction::Trunc:
      case Instruction::PtrToInt:
      case Instruction::AddrSpaceCast:
      case Instruction::Freeze:
        return plain(stride(0), zero_bits(0));
      case Instruction::GetElementPtr:
        return address();
      case Instruction::ICmp:
        return comparison();
      case Instruction::Select:
        if (stride(1) == stride(2)) return plain(stride(1), std::min(zero_bits(1), zero_bits(2)));
        return stride(1) && stride(2) ? Rule{varying} : choice(1, 2);
      default:
        return {varying};
    }
  }

 private:
  std::int64_t stride(unsigned operand) const { return shapes_.of(instruction_.getOperand(operand)).stride; }
  std::int64_t span(unsigned operand) const { return stride(operand) * (shapes_.width() - 1); }
  const ConstantInt* constant(unsigned operand) const {
    return dyn_cast<ConstantInt>(instruction_.getOperand(operand));
  }

  unsigned zero_bits(unsigned operand) const {
    const Value* value = instruction_.getOperand(operand);
    if (stride(operand)) return shapes_.of(value).zero_bits;
    return computeKnownBits(value, instruction_.getDataLayout()).countMinTrailingZeros();
  }

  bool spans_less_than(unsigned operand, unsigned bits) const {
    return span(operand) > 0 && static_cast<unsigned>(std::bit_width<std::uint64_t>(span(operand))) <= bits;
  }

  // The lanes differ only in bits that are 0 in the base, so nothing carries.
  bool fits_alignment(unsigned operand) const { return spans_less_than(operand, zero_bits(operand)); }

  // Whether the operand of a sign extension is so small in every active lane that no lane before it can have wrapped.
  bool is_far_from_wrapping() const {
    const Value* operand = instruction_.getOperand(0);
    if (!extends_sign(instruction_) || !operand->getType()->isIntegerTy(32)) return false;
    if (isa<ZExtInst>(instruction_) && stride(0) > 0) return true;
    // An index that stays within a shared array is small, and any other makes its address poison.
    const auto stays_in_shared_array = [](const User* user) {
      const auto* element = dyn_cast<GetElementPtrInst>(user);
      return element && element->isInBounds() && is_shared(*element);
    };
    return ComputeNumSignBits(operand, instruction_.getDataLayout()) > 1 ||
           all_of(instruction_.users(), stays_in_shared_array);
  }

  Rule plain(std::int64_t stride, unsigned zeros) const {
    const unsigned bits = instruction_.getDataLayout().getTypeSizeInBits(instruction_.getType());
    // The guards count on the lanes' spanning less than half of the type.
    const bool too_wide = std::abs(stride) > widest_stride || (stride && !isIntN(bits, stride * shapes_.width()));
    if (too_wide) return {varying};
    return {{Shape::linear, exact_, static_cast<std::uint8_t>(stride ? std::min(zeros, 64U) : 0), stride}};
  }

  Rule guarded(std::int64_t stride, unsigned zeros, Guard guard, unsigned bits = 0) const {
    Rule rule{plain(stride, zeros).shape, guard, bits};
    if (rule.shape.is_linear()) rule.shape.exact = false;
    return rule;
  }

  Rule in_window(unsigned bits, std::int64_t stride, unsigned zeros) const {
    if (!spans_less_than(0, bits)) return {varying};
    return fits_alignment(0) ? plain(stride, zeros) : guarded(stride, zeros, Guard::window, bits);
  }

  Rule sum(int sign) const { return plain(stride(0) + sign * stride(1), std::min(zero_bits(0), zero_bits(1))); }

  Rule scaled(std::int64_t factor) const {
    if (factor > widest_stride || factor < -widest_stride) return {varying};
    return plain(stride(0) * factor, zero_bits(0) + std::countr_zero<std::uint64_t>(factor));
  }

  Rule shift_right() const {
    if (!constant(1) || constant(1)->getValue().uge(32)) return {varying};
    const unsigned bits = constant(1)->getZExtValue();
    // No bit is lost that differs between lanes: (x << 32) >> 30 is how LLVM writes an extended, scaled index.
    if (stride(0) % (1LL << bits) == 0) {
      return guarded(stride(0) >> bits, zero_bits(0) - std::min(bits, zero_bits(0)), Guard::no_wrap);
    }
    return in_window(bits, 0, 0);
  }

  Rule mask() const {
    if (!constant(1)) return {varying};
    const APInt& kept = constant(1)->getValue();
    if (spans_less_than(0, kept.countr_zero())) return in_window(kept.countr_zero(), 0, 0);
    // Bits below the stride are the same in all lanes, so the mask may have anything there.
    const unsigned low = std::min<unsigned>(std::countr_zero<std::uint64_t>(stride(0)), kept.getBitWidth());
    const unsigned bits = (kept | APInt::getLowBitsSet(kept.getBitWidth(), low)).countr_one();
    const bool clears_base = zero_bits(0) >= kept.getActiveBits();
    return in_window(bits, stride(0), clears_base ? 64 : zero_bits(0));
  }

  Rule flip() const {
    if (const auto* either = dyn_cast<PossiblyDisjointInst>(&instruction_); either && either->isDisjoint())
      return sum(1);
    if (instruction_.getOpcode() == Instruction::Xor && constant(1) && constant(1)->isMinusOne())
      return plain(-stride(0), 0);
    const unsigned zeros = std::min(zero_bits(0), zero_bits(1));
    if (stride(0) && stride(1)) return {varying};
    return spans_less_than(stride(0) ? 0 : 1, zeros) ? sum(1) : Rule{varying};
  }

  Rule division() const {
    if (!shapes_.of(instruction_.getOperand(1)).is_uniform() || stride(0) < 0) return {varying};
    if (constant(1) && constant(1)->getValue().sle(span(0))) return {varying};
    const unsigned opcode = instruction_.getOpcode();
    return guarded(opcode == Instruction::URem || opcode == Instruction::SRem ? stride(0) : 0, 0, Guard::quotient);
  }

  Rule address() const {
    std::int64_t total = stride(0);
    for (auto step = gep_type_begin(instruction_); step != gep_type_end(instruction_); ++step) {
      const std::int64_t index = shapes_.of(step.getOperand()).stride;
      if (!index) continue;
      const std::int64_t size = step.getSequentialElementStride(instruction_.getDataLayout());
      if (!step.getOperand()->getType()->isIntegerTy(64) || size > widest_stride) return {varying};
      total += index * size;
    }
    return plain(total, 0);
  }

  Rule comparison() const {
    if ((stride(0) && stride(1)) || !instruction_.getOperand(0)->getType()->isIntegerTy()) return {varying};
    const auto& test = cast<ICmpInst>(instruction_);
    if (stride(0) && test.isRelational() && fits_alignment(0)) {
      // x < bound and x >= bound are alike in all lanes if the bound is aligned as x is.
      const bool at_bound = ICmpInst::isLT(test.getPredicate()) || ICmpInst::isGE(test.getPredicate());
      const unsigned zeros = at_bound ? zero_bits(1) : constant(1) ? constant(1)->getValue().countr_one() : 0;
      if (spans_less_than(0, zeros)) return plain(0, 0);
    }
    // A test for one lane of the first gang, such as lane == 0, would fail its guard too often.
    const bool picks_a_lane = test.isEquality() && constant(1) && zero_bits(0) >= 64;
    return picks_a_lane ? Rule{varying} : guarded(0, 0, Guard::compare);
  }

  // A clamped index is expected to be inside its bounds.
  Rule choice(unsigned first, unsigned second) const {
    const unsigned taken = stride(first) ? first : second;
    return guarded(stride(taken), 0, Guard::choice, taken);
  }

  const Shapes& shapes_;
  const Instruction& instruction_;
  bool exact_ = true;
  bool level_ = true;  // no operand has a stride
};

Shape shape_of_primitive(const Shapes& shapes, const CallInst& call, Primitive primitive, bool uniform_operands) {
  const auto is_uniform = [&](unsigned operand) { return shapes.of(call.getArgOperand(operand)).is_uniform(); };
  switch (primitive) {
    case Primitive::thread_index: {
      const auto zeros = static_cast<std::uint8_t>(std::countr_zero(shapes.width()));
      return cast<ConstantInt>(call.getArgOperand(0))->isZero() ? Shape{Shape::linear, true, zeros, 1} : uniform;
    }
    case Primitive::shuffle:
      return is_uniform(2) ? uniform : varying;
    case Primitive::ballot:
      return is_uniform(0) ? uniform : varying;
    case Primitive::barrier_count:
      return uniform;
    case Primitive::match:
    case Primitive::printf:
    case Primitive::assert_fail:
    case Primitive::malloc:
    case Primitive::free:
    case Primitive::runtime_call:
      return varying;
    default:
      return uniform_operands ? uniform : varying;
  }
}

// Whether it does the same when each thread runs it as when one does.
bool may_run_once(const Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return false;
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return true;
  const Function* callee = call->getCalledFunction();
  // Before primitives are lowered, the only calls into the runtime are those for privatised atomics.
  return callee ? callee->isDeclaration() && !isa<MemMoveInst>(call) : call->hasFnAttr(Attribute::NoCallback);
}

}  // namespace

bool extends_sign(const Instruction& cast) {
  return isa<SExtInst>(cast) || cast.getOpcode() == Instruction::AShr || (isa<ZExtInst>(cast) && cast.hasNonNeg());
}

Shape Shapes::of(const Value* value) const { return isa<Instruction>(value) ? shapes_.lookup(value) : uniform; }

Rule Shapes::rule_for(const Instruction& instruction) const {
  bool all_uniform = true;
  bool all_linear = can_be_linear(instruction.getType());
  for (const Value* operand : instruction.operands()) {
    const Shape shape = of(operand);
    all_uniform &= shape.is_uniform();
    all_linear &= shape.is_linear() && can_be_linear(operand->getType());
  }
  if (is_marker(instruction, Marker::holds_in_all)) return {uniform};
  if (is_marker(instruction, Marker::lane)) return {{Shape::linear, true, 64, 1}};
  if (const auto primitive = called_primitive(instruction)) {
    return {shape_of_primitive(*this, cast<CallInst>(instruction), *primitive, all_uniform)};
  }
  if (all_uniform) return {may_run_once(instruction) ? uniform : varying};
  return all_linear ? LinearRules(*this, instruction).find() : Rule{varying};
}

bool Shapes::update(const Instruction& instruction, bool at_join) {
  const Shape old = of(&instruction);
  if (old.kind == Shape::varying) return false;
  Shape shape = old;
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    for (const Value* incoming : phi->incoming_values()) {
      if (!isa<UndefValue>(incoming)) shape = meet(shape, of(incoming));
    }
    if (at_join) shape = varying;
    if (shape.kind == Shape::unknown) shape = uniform;
  } else {
    shape = meet(old, rule_for(instruction).shape);
  }
  shapes_[&instruction] = shape;
  return shape != old;
}

}  // namespace cuferry::lowering::cpu
