// Takes an address apart. An extension can be looked through only where the arithmetic inside it cannot wrap.

#include "tuning/linear_address.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "tuning/cost_model.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// The ways of extending a value that give the number wanted. Both do for one that is not negative.
struct Extensions {
  bool by_sign;
  bool by_zero;
};

class Decomposer {
 public:
  Decomposer(unsigned bits, const DataLayout& layout) : bits_(bits), layout_(layout) {}

  LinearAddress run(Value* pointer) {
    while (auto* step = dyn_cast<GEPOperator>(pointer)) {
      const unsigned index_bits = layout_.getIndexTypeSizeInBits(step->getType());
      SmallMapVector<Value*, APInt, 4> indices;
      APInt offset(index_bits, 0);
      if (++steps_ > cost::most_address_steps || !step->collectOffset(layout_, index_bits, indices, offset)) break;
      address_.constant += offset.getSExtValue();
      for (const auto& [index, scale] : indices) add(index, scale.getSExtValue(), {true, false});
      pointer = step->getPointerOperand();
    }
    address_.base = pointer;
    erase_if(address_.terms, [](const LinearAddress::Term& term) { return term.scale == 0; });
    return address_;
  }

 private:
  bool is_full_width(const Value* value) const { return value->getType()->getScalarSizeInBits() >= bits_; }

  uint64_t extended(const ConstantInt* number, Extensions ways) const {
    return (ways.by_sign ? number->getValue().sextOrTrunc(64) : number->getValue().zextOrTrunc(64)).getZExtValue();
  }

  void add(Value* value, uint64_t scale, Extensions ways) {
    if (is_full_width(value)) ways = {true, true};
    if (const auto* number = dyn_cast<ConstantInt>(value)) {
      address_.constant += scale * extended(number, ways);
      return;
    }
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction && ++steps_ <= cost::most_address_steps && add_operands(*instruction, scale, ways)) return;

    const bool is_signed = ways.by_sign || isKnownNonNegative(value, layout_);
    for (LinearAddress::Term& term : address_.terms) {
      if (term.value != value || term.is_signed != is_signed) continue;
      term.scale += scale;
      return;
    }
    address_.terms.push_back({value, is_signed, scale});
  }

  bool add_operands(Instruction& instruction, uint64_t scale, Extensions ways) {
    const unsigned opcode = instruction.getOpcode();
    if (opcode == Instruction::ZExt) {
      add(instruction.getOperand(0), scale, {instruction.hasNonNeg(), true});
      return true;
    }
    if ((opcode == Instruction::SExt && ways.by_sign) ||
        (opcode == Instruction::Trunc && is_full_width(&instruction))) {
      add(instruction.getOperand(0), scale, {true, false});
      return true;
    }
    if (opcode == Instruction::Or && cast<PossiblyDisjointInst>(instruction).isDisjoint()) {
      for (Value* operand : instruction.operands()) add(operand, scale, ways);
      return true;
    }
    return isa<BinaryOperator>(instruction) && isa<OverflowingBinaryOperator>(instruction) &&
           add_arithmetic(instruction, scale, ways);
  }

  bool add_arithmetic(Instruction& instruction, uint64_t scale, Extensions ways) {
    const bool exact_if_signed = is_full_width(&instruction) || (ways.by_sign && instruction.hasNoSignedWrap());
    if (!exact_if_signed && !(ways.by_zero && instruction.hasNoUnsignedWrap())) return false;
    const Extensions inner{exact_if_signed, !exact_if_signed};
    const unsigned opcode = instruction.getOpcode();
    Value *left = instruction.getOperand(0), *right = instruction.getOperand(1);
    if (opcode == Instruction::Add || opcode == Instruction::Sub) {
      add(left, scale, inner);
      add(right, opcode == Instruction::Add ? scale : -scale, inner);
      return true;
    }
    const auto* factor = dyn_cast<ConstantInt>(right);
    if (!factor || (opcode == Instruction::Shl && factor->getValue().uge(64))) return false;
    add(left, opcode == Instruction::Mul ? scale * extended(factor, inner) : scale << factor->getZExtValue(), inner);
    return true;
  }

  unsigned bits_;
  const DataLayout& layout_;
  LinearAddress address_;
  int steps_ = 0;
};

}  // namespace

LinearAddress decompose(Value* pointer, unsigned bits, const DataLayout& layout) {
  return Decomposer(bits, layout).run(pointer);
}

}  // namespace cuferry::tuning
