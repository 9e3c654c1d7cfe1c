// Lanes that run a block one after another see each other's stores, which lanes in step would not. So that is done
// only for a lone lane, or between the barriers of a tree.
#include "lowering/cpu/vector/sparse_blocks.hpp"

#include <llvm/IR/PatternMatch.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Whether one lane at most can find the condition to be `outcome`.
bool picks_one_lane(const Shapes& shapes, Value* condition, bool outcome, unsigned depth = 4) {
  using namespace PatternMatch;
  Value* left = nullptr;
  Value* right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    return depth &&
           (picks_one_lane(shapes, left, outcome, depth - 1) || picks_one_lane(shapes, right, outcome, depth - 1));
  }
  if (!match(condition, m_SpecificICmp(outcome ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, m_Value(left), m_Value(right)))) {
    return false;
  }
  const Shape moving = shapes.of(left);
  return moving.is_linear() && moving.exact && moving.stride != 0 && shapes.of(right).is_uniform();
}

}  // namespace

bool has_one_lane(const Plan& plan, const BasicBlock* block) {
  for (int i = 0; i < cost::single_lane_reach; ++i) {
    const BasicBlock* before = block->getSinglePredecessor();
    const auto* branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    // Lanes leave a loop one by one, and are together again outside it.
    if (!branch || plan.order.loops[before] != plan.order.loops[block]) return false;
    if (branch->isConditional() &&
        picks_one_lane(plan.shapes, branch->getCondition(), branch->getSuccessor(0) == block)) {
      return true;
    }
    block = before;
  }
  return false;
}

bool is_quicker_lane_by_lane(const Plan& plan, const BasicBlock& block) {
  if (block.size() > cost::longest_single_lane_block || !block.getSingleSuccessor()) return false;
  bool writes = false;
  bool only_scatters = true;
  for (const Instruction& instruction : drop_end(block)) {
    if (instruction.isUsedOutsideOfBlock(&block) || any_of(instruction.users(), IsaPred<PHINode>)) return false;
    if (isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      only_scatters &=
          address && !plan.shapes.of(address).is_linear() && !own_effects(instruction) && !instruction.isAtomic();
      writes |= !isa<LoadInst>(instruction);
    } else if (!isa<BinaryOperator, CastInst, GetElementPtrInst, CmpInst, SelectInst>(instruction)) {
      return false;
    }
  }
  return writes && ((only_scatters && plan.style.sweeps) || has_one_lane(plan, &block));
}

}  // namespace cuferry::lowering::cpu
