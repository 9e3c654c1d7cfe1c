// skip-idle-gangs: if a region does nothing in a gang for which a test such as x < s fails, the rest of that gang's row
// is skipped too, since threadIdx.x only grows along it.
// This file has the proof, and form-regions makes the loop.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/regions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Whether it is threadIdx.x of the gang's first lane, which is a multiple of the width.
bool is_first_column(Value* value, unsigned width) {
  using namespace PatternMatch;
  const APInt* kept = nullptr;
  Value* inner = nullptr;
  if (match(value, m_Freeze(m_Value(inner))) ||
      (match(value, m_And(m_Value(inner), m_APInt(kept))) && (*kept | (width - 1)).isAllOnes()))
    return is_first_column(inner, width);
  return gang_field_in(*value) == offsetof(abi::Gang, thread);
}

// What the failure of one test of the first column tells of another, or null.
Value* implied_outcome(const Instruction& instruction, const ICmpInst& failed, unsigned width) {
  if (&instruction == &failed) return ConstantInt::getFalse(failed.getContext());
  const auto* test = dyn_cast<ICmpInst>(&instruction);
  const auto* bound = test ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
  const auto* passed = dyn_cast<ConstantInt>(failed.getOperand(1));
  if (!bound || !passed || !is_first_column(test->getOperand(0), width)) return nullptr;
  const ConstantRange columns = ConstantRange::makeExactICmpRegion(failed.getInversePredicate(), passed->getValue())
                                    .intersectWith({APInt(32, 0), APInt(32, abi::most_threads)});
  for (const bool outcome : {false, true}) {
    if (columns.icmp(outcome ? test->getPredicate() : test->getInversePredicate(), bound->getValue()))
      return ConstantInt::getBool(test->getContext(), outcome);
  }
  return nullptr;
}

// Whether the region has no effect and no loop, given that the test fails.
bool is_idle_without(const GangRegion& region, const ICmpInst& test, unsigned width) {
  DenseMap<Value*, Value*> known;
  const auto value_of = [&](Value* value) { return known.lookup_or(value, value); };
  const SimplifyQuery query = SimplifyQuery(test.getDataLayout()).getWithoutUndef();
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> entered{{region.blocks.front(), {}}};
  SmallPtrSet<BasicBlock*, 8> passed;
  for (BasicBlock* block : region.blocks) {
    passed.insert(block);
    if (!entered.contains(block)) continue;
    if (has_side_effects(block)) return false;
    for (Instruction& instruction : drop_end(*block)) {
      Value* simpler = implied_outcome(instruction, test, width);
      if (auto* phi = dyn_cast<PHINode>(&instruction)) {
        const auto incoming = map_to_vector(
            entered[block], [&](BasicBlock* from) { return value_of(phi->getIncomingValueForBlock(from)); });
        simpler = all_equal(incoming) ? incoming.front() : nullptr;
      } else if (!simpler) {
        simpler =
            simplifyInstructionWithOperands(&instruction, map_to_vector(instruction.operand_values(), value_of), query);
      }
      if (isa_and_present<ConstantInt>(simpler)) known[&instruction] = simpler;
    }
    const auto* branch = cast<BranchInst>(block->getTerminator());
    const auto* taken = branch->isConditional() ? dyn_cast<ConstantInt>(value_of(branch->getCondition())) : nullptr;
    for (unsigned side = 0; side < branch->getNumSuccessors(); ++side) {
      if (taken && taken->isOne() == (side == 1)) continue;
      if (passed.contains(branch->getSuccessor(side))) return false;
      entered[branch->getSuccessor(side)].push_back(block);
    }
  }
  return true;
}

}  // namespace

ICmpInst* find_column_bound(const GangRegion& region, unsigned width) {
  if (region.blocks.size() > cost::most_blocks_of_idle_region || region.leaves_values()) return nullptr;
  for (BasicBlock* block : region.blocks) {
    for (Instruction& instruction : *block) {
      auto* test = dyn_cast<ICmpInst>(&instruction);
      if (test && (ICmpInst::isLT(test->getPredicate()) || ICmpInst::isLE(test->getPredicate())) &&
          is_first_column(test->getOperand(0), width) && !region.contains(test->getOperand(1)) &&
          is_idle_without(region, *test, width))
        return test;
    }
  }
  return nullptr;
}

}  // namespace cuferry::lowering::cpu
