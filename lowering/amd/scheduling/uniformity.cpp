// For each value this finds how many of its low bits may differ between lanes, so that `threadIdx.x / 32` is seen to be
// the same for a warp. Values start as uniform, and are evaluated again until none gets worse.
#include "lowering/amd/scheduling/uniformity.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/primitives.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

struct LowBits {
  static constexpr unsigned all = 1024;

  unsigned varying = 0;
  unsigned zeros = 0;  // in every lane

  bool operator==(const LowBits&) const = default;
  LowBits or_else(LowBits other) const { return {std::max(varying, other.varying), std::min(zeros, other.zeros)}; }
  // Adding this to `other` carries nothing out of the bits that vary there.
  bool is_aligned_for(LowBits other) const { return varying == 0 && zeros >= other.varying; }
};

constexpr LowBits same_in_all_lanes{}, differs_anyhow{LowBits::all}, not_yet_known{0, LowBits::all};

bool reads_x(const Value* value, Primitive primitive) {
  return called_primitive(*value) == primitive &&
         PatternMatch::match(cast<CallInst>(value)->getArgOperand(0), PatternMatch::m_Zero());
}

// blockIdx.x * blockDim.x + threadIdx.x
bool is_index_in_grid(const Value* value) {
  using namespace PatternMatch;
  const Value *first = nullptr, *second = nullptr, *thread = nullptr;
  if (!match(value, m_c_Add(m_Mul(m_Value(first), m_Value(second)), m_Value(thread)))) return false;
  if (!reads_x(first, Primitive::block_index)) std::swap(first, second);
  return reads_x(first, Primitive::block_index) && reads_x(second, Primitive::block_size) &&
         reads_x(thread, Primitive::thread_index);
}

class Uniformity {
 public:
  Uniformity(const Flow& flow, Lanes lanes, unsigned warp_size, const BitVector& apart)
      : flow_(flow), lanes_(lanes), lane_bits_(Log2_32(warp_size)), apart_(apart), joins_(flow.no_blocks()) {}

  BitVector find_forks() {
    BitVector forks = flow_.no_blocks();
    for (bool changed = true; std::exchange(changed, false);) {
      for (const unsigned position : flow_.live.set_bits()) {
        BasicBlock* block = flow_.blocks[position];
        for (const Instruction& instruction : *block) {
          if (instruction.getType()->isVoidTy()) continue;
          const LowBits before = of(&instruction), now = before.or_else(evaluate(instruction, position));
          changed |= now != before;
          values_[&instruction] = now;
        }
        if (forks[position] || !flow_.forks(block)) continue;
        if (of(cast<BranchInst>(block->getTerminator())->getCondition()).varying == 0) continue;
        forks.set(position);
        for (const BasicBlock* join : flow_.span_of(block).joins) joins_.set(flow_.position_of(join));
        changed = true;
      }
    }
    return forks;
  }

 private:
  LowBits of(const Value* value) const {
    if (const auto* number = dyn_cast<ConstantInt>(value)) return {0, number->getValue().countr_zero()};
    return isa<Instruction>(value) ? values_.lookup_or(value, not_yet_known) : same_in_all_lanes;
  }

  LowBits of_operands(const Instruction& instruction) const {
    const bool varies = any_of(instruction.operands(), [&](const Value* operand) { return of(operand).varying != 0; });
    return varies ? differs_anyhow : same_in_all_lanes;
  }

  LowBits evaluate(const Instruction& instruction, unsigned position) const {
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
      if (joins_[position]) return differs_anyhow;
      LowBits bits = not_yet_known;
      for (const Value* input : phi->incoming_values()) bits = bits.or_else(of(input));
      return bits;
    }
    // Each lane has its own memory at the address of a variable.
    if (isa<AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
        (apart_[position] && instruction.mayReadFromMemory())) {
      return differs_anyhow;
    }
    if (const auto* call = dyn_cast<CallInst>(&instruction)) return evaluate_call(*call);
    if (const auto* comparison = dyn_cast<ICmpInst>(&instruction)) return evaluate_comparison(*comparison);
    if (!instruction.getType()->isIntegerTy()) return of_operands(instruction);
    if (isa<BinaryOperator>(instruction)) return evaluate_arithmetic(instruction);
    const LowBits first = of(instruction.getOperand(0));
    if (isa<SelectInst>(instruction) && first.varying == 0)
      return of(instruction.getOperand(1)).or_else(of(instruction.getOperand(2)));
    if (!isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(instruction)) return of_operands(instruction);
    return first.varying < instruction.getOperand(0)->getType()->getIntegerBitWidth() ? first : differs_anyhow;
  }

  LowBits evaluate_call(const CallInst& call) const {
    const bool is_regular = lanes_ == Lanes::of_regular_warp;
    const std::optional<Primitive> primitive = called_primitive(call);
    if (!primitive) {
      const Function* callee = call.getCalledFunction();
      const bool is_pure = callee && callee->isDeclaration() && call.doesNotAccessMemory() &&
                           !callee->isTargetIntrinsic() && meeting_of(call) == Meeting::none;
      return is_pure ? of_operands(call) : differs_anyhow;
    }
    const auto is_uniform = [&](unsigned index) { return of(call.getArgOperand(index)).varying == 0; };
    const auto for_warp_if = [&](bool condition) {
      return condition && lanes_ != Lanes::of_two_warps ? same_in_all_lanes : differs_anyhow;
    };
    switch (*primitive) {
      case Primitive::thread_index:
        if (!is_regular) return differs_anyhow;
        return {reads_x(&call, Primitive::thread_index) ? lane_bits_ : 0};
      case Primitive::block_size:
        return {0, is_regular && reads_x(&call, Primitive::block_size) ? lane_bits_ : 0};
      case Primitive::lane_index:
        return {lane_bits_};
      case Primitive::shuffle:
        return for_warp_if(is_uniform(0) && is_uniform(2));
      case Primitive::ballot:
        return for_warp_if(is_uniform(0));
      case Primitive::active_mask:
        return for_warp_if(true);
      case Primitive::barrier_count:
        return meeting_of(call) == Meeting::block_barrier ? same_in_all_lanes : differs_anyhow;
      default:
        return call.doesNotAccessMemory() ? of_operands(call) : differs_anyhow;
    }
  }

  // `index < bound` is the same for all lanes if no multiple of the bound's alignment lies between their indices.
  LowBits evaluate_comparison(const ICmpInst& comparison) const {
    const Value *index = comparison.getOperand(0), *bound = comparison.getOperand(1);
    CmpInst::Predicate predicate = comparison.getPredicate();
    if (of(index).varying == 0) {
      std::swap(index, bound);
      predicate = comparison.getSwappedPredicate();
    }
    if (comparison.isEquality() || of(index).varying >= index->getType()->getScalarSizeInBits())
      return of_operands(comparison);
    LowBits limit = of(bound);
    if (ICmpInst::isLE(predicate) || ICmpInst::isGT(predicate)) {
      const auto* last = dyn_cast<ConstantInt>(bound);
      limit.zeros = last ? last->getValue().countr_one() : 0;
    }
    return limit.is_aligned_for(of(index)) ? same_in_all_lanes : differs_anyhow;
  }

  bool is_natural(const Instruction& user, const Value* value) const {
    return (lanes_ == Lanes::of_regular_warp && is_index_in_grid(value)) ||
           isKnownNonNegative(value, user.getDataLayout());
  }

  LowBits evaluate_arithmetic(const Instruction& instruction) const {
    const LowBits left = of(instruction.getOperand(0)), right = of(instruction.getOperand(1));
    const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
    const unsigned width = instruction.getType()->getIntegerBitWidth(), any = of_operands(instruction).varying;
    const unsigned shift = constant ? constant->getLimitedValue(width) : 0;
    const auto shifted_down = [&](unsigned bits) -> LowBits {
      return left.varying >= width ? differs_anyhow : LowBits{left.varying - std::min(left.varying, bits)};
    };
    switch (instruction.getOpcode()) {
      case Instruction::Add:
        if (left.is_aligned_for(right)) return left.or_else(right);
        [[fallthrough]];
      case Instruction::Sub:
        return right.is_aligned_for(left) ? left.or_else(right) : LowBits{any};
      case Instruction::Or:
      case Instruction::Xor:
        return left.or_else(right);
      case Instruction::And:
        return {right.is_aligned_for(left) ? 0 : left.or_else(right).varying, std::max(left.zeros, right.zeros)};
      case Instruction::Mul:
        return {any, std::min(left.zeros + right.zeros, width)};
      case Instruction::Shl:
        return {any, std::min(left.zeros + shift, width)};
      case Instruction::LShr:
      case Instruction::AShr:
        return constant ? shifted_down(shift) : LowBits{any};
      // A negative quotient is rounded up.
      case Instruction::SDiv:
        if (any != 0 && !is_natural(instruction, instruction.getOperand(0))) return differs_anyhow;
        [[fallthrough]];
      case Instruction::UDiv:
        return {right.is_aligned_for(left) ? 0 : any};
      default:
        return {any};
    }
  }

  const Flow& flow_;
  const Lanes lanes_;
  const unsigned lane_bits_;
  const BitVector& apart_;
  BitVector joins_;
  DenseMap<const Value*, LowBits> values_;
};

}  // namespace

BitVector divergent_forks(const Flow& flow, Lanes lanes, unsigned warp_size, const BitVector& apart) {
  return Uniformity(flow, lanes, warp_size, apart).find_forks();
}

}  // namespace cuferry::lowering::amd
