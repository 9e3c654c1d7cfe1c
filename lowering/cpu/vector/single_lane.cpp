// run-single-lane: a short block that at most one lane can reach, as under `if (threadIdx.x == 0)`, runs as scalar
// code. The proof is a test for equality of a value that differs in every lane with one that is the same in all. The
// block must leave no value behind.
#include "lowering/cpu/vector/single_lane.hpp"

#include <llvm/IR/PatternMatch.h>

#include "lowering/cpu/ir/thresholds.hpp"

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

}  // namespace

bool runs_as_single_lane(const Plan& plan, const BasicBlock& block) {
  if (block.size() > cost::longest_single_lane_block || !block.getSingleSuccessor()) return false;
  bool writes = false;
  for (const Instruction& instruction : drop_end(block)) {
    if (instruction.isUsedOutsideOfBlock(&block) || any_of(instruction.users(), IsaPred<PHINode>)) return false;
    if (isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) {
      writes |= !isa<LoadInst>(instruction);
    } else if (!isa<BinaryOperator, CastInst, GetElementPtrInst, CmpInst, SelectInst>(instruction)) {
      return false;
    }
  }
  return writes && has_one_lane(plan, &block);
}

}  // namespace cuferry::lowering::cpu
