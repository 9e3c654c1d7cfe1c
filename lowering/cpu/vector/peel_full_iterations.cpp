// peel-full-iterations: in most iterations of a loop such as `for (i = lane; i < n; i += 32)`, every lane is active and
// all go the same way. A copy of the loop, with no masks, runs while a scalar guard proves that of the coming
// iteration. Any other iteration, and always the last, is left to the original. This pass assumes the form that
// shape-control-flow leaves, which must be restored after it. It copies short innermost loops whose tests follow from
// their variables by arithmetic alone.
//
//   do {                            do {
//     sum += a[i];                    while (all lanes: i + 32 < n) sum += a[i], i += 32;
//     i += 32;            ->          sum += a[i], i += 32;
//   } while (i < n);                } while (i < n);
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <optional>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/cpu/vector/plan.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// A branch whose way is known at the start of an iteration.
struct ForeseenBranch {
  BranchInst* branch;
  std::optional<bool> outcome;  // the only one that the copy has
};

bool is_foreseeable(const Value* value, const Loop& loop, unsigned& budget) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction)) return true;
  if (isa<PHINode>(instruction)) return instruction->getParent() == loop.getHeader();
  if (budget == 0) return false;
  --budget;
  return !instruction->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(instruction) &&
         all_of(instruction->operands(), [&](const Value* operand) { return is_foreseeable(operand, loop, budget); });
}

bool may_be_copied(const Instruction& instruction) {
  if (!is_marker(instruction, Marker::suspend)) return own_effects(instruction) == 0;
  const auto* wait = dyn_cast<ConstantInt>(instruction.getOperand(0));
  return wait && wait->equalsInt(abi::wait_ready);
}

// Empty if a copy is not possible, or would be no better.
SmallVector<ForeseenBranch> foresee_branches(const Loop& loop, const Plan& plan) {
  SmallVector<ForeseenBranch> found;
  std::size_t size = 0;
  for (BasicBlock* block : loop.blocks()) {
    size += block->size();
    if (size > cost::longest_peeled_loop || !all_of(*block, may_be_copied)) return {};
    auto* branch = cast<BranchInst>(block->getTerminator());
    if (!branch->isConditional()) continue;
    unsigned budget = cost::longest_foreseen_chain;
    const bool is_foreseen =
        plan.shapes.of(branch->getCondition()).is_linear() && is_foreseeable(branch->getCondition(), loop, budget);
    if (loop.isLoopExiting(block)) {
      if (!is_foreseen) return {};
      found.push_back({branch, loop.contains(branch->getSuccessor(0))});
    } else if (is_foreseen && plan.lanes_disagree(*block)) {
      // Lanes with different values can only all be unequal to a third.
      const auto* test = dyn_cast<ICmpInst>(branch->getCondition());
      const bool picks_a_lane =
          test && test->isEquality() &&
          plan.shapes.of(test->getOperand(0)).stride != plan.shapes.of(test->getOperand(1)).stride;
      found.push_back({branch, picks_a_lane ? std::optional(test->getPredicate() == CmpInst::ICMP_NE) : std::nullopt});
    }
  }
  if (none_of(found, [&](const ForeseenBranch& each) { return plan.lanes_disagree(*each.branch->getParent()); }))
    return {};
  return found;
}

class Peeler {
 public:
  Peeler(Loop& loop, SmallVector<ForeseenBranch> branches)
      : loop_(loop), header_(*loop.getHeader()), branches_(std::move(branches)), builder_(header_.getContext()) {}

  void peel() {
    BasicBlock* latch = loop_.getLoopLatch();
    const SmallVector<LoadInst*> invariant_loads = find_invariant_loads();
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : loop_.blocks())
      copies_[block] = blocks.emplace_back(CloneBasicBlock(block, copies_, ".full", header_.getParent()));
    remapInstructionsInBlocks(blocks, copies_);
    BasicBlock* entry = new_block();
    BasicBlock* again = new_block();
    BasicBlock* start = copy_of(&header_);

    // Both guards are made while the original is as it was.
    Values now;
    Values next;
    for (PHINode& phi : header_.phis()) {
      now[&phi] = &phi;
      next[&phi] = copy_of(phi.getIncomingValueForBlock(latch));
    }
    BasicBlock* test = new_block();
    const Guard first = emit_guard(*test, now);
    const Guard later = emit_guard(*again, next);

    BasicBlock* rest = header_.splitBasicBlock(header_.getFirstNonPHIIt());
    header_.getTerminator()->setSuccessor(0, test);
    BranchInst::Create(entry, rest, first.holds, test);
    BranchInst::Create(start, rest, later.holds, again);
    BranchInst::Create(start, entry);
    copy_of(latch)->getTerminator()->replaceSuccessorWith(start, again);
    for (PHINode& phi : header_.phis()) {
      PHINode* resumed = PHINode::Create(phi.getType(), 2, "", rest->begin());
      phi.replaceUsesWithIf(resumed,
                            [&](const Use& use) { return cast<Instruction>(use.getUser())->getParent() != test; });
      resumed->addIncoming(&phi, test);
      resumed->addIncoming(next[&phi], again);
      PHINode* copy = copy_of(&phi);
      copy->removeIncomingValueIf([](unsigned) { return true; }, false);
      copy->addIncoming(&phi, entry);
      copy->addIncoming(next[&phi], again);
    }
    for (const auto [each, at_first, at_later] : zip(branches_, first.outcomes, later.outcomes)) {
      BranchInst* branch = copy_of(each.branch);
      if (each.outcome) {
        take_only(*branch, *each.outcome ? 0 : 1, blocks);
        continue;
      }
      PHINode* outcome = PHINode::Create(builder_.getInt1Ty(), 2, "", start->begin());
      outcome->addIncoming(at_first, entry);
      outcome->addIncoming(at_later, again);
      branch->setCondition(outcome);
    }
    for (BasicBlock* block : {entry, start}) {
      builder_.SetInsertPoint(block, block->getFirstInsertionPt());
      emit_marker(builder_, Marker::all_active);
    }
    hoist(invariant_loads, *entry);
  }

 private:
  using Values = DenseMap<Value*, Value*>;

  struct Guard {
    Value* holds;
    SmallVector<Value*> outcomes;
  };

  BasicBlock* new_block() { return BasicBlock::Create(header_.getContext(), "", header_.getParent()); }

  template <class Kind>
  Kind* copy_of(Kind* original) {
    Value* copy = copies_.lookup(original);
    return copy ? cast<Kind>(copy) : original;
  }

  Value* foresee(Value* value, Values& known) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction)) return value;
    if (Value* found = known.lookup(value)) return found;
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand.set(foresee(operand, known));
    return known[value] = builder_.Insert(copy);
  }

  Guard emit_guard(BasicBlock& block, Values known) {
    builder_.SetInsertPoint(&block);
    Guard guard{builder_.getTrue(), {}};
    for (const auto& [branch, outcome] : branches_) {
      Value* condition = foresee(branch->getCondition(), known);
      const auto is_everywhere = [&](bool wanted) {
        Value* word = builder_.CreateZExt(wanted ? condition : builder_.CreateNot(condition), builder_.getInt32Ty());
        return emit_marker(builder_, Marker::holds_in_all, word);
      };
      Value* holds = guard.outcomes.emplace_back(is_everywhere(outcome.value_or(true)));
      guard.holds = builder_.CreateAnd(outcome ? holds : builder_.CreateOr(holds, is_everywhere(false)), guard.holds);
    }
    return guard;
  }

  // The blocks outside the loop have no incoming values for the copy.
  static void take_only(BranchInst& branch, unsigned side, ArrayRef<BasicBlock*> blocks) {
    BasicBlock* other = branch.getSuccessor(1 - side);
    if (is_contained(blocks, other)) other->removePredecessor(branch.getParent(), true);
    ReplaceInstWithInst(&branch, BranchInst::Create(branch.getSuccessor(side)));
  }

  SmallVector<LoadInst*> find_invariant_loads() {
    SmallVector<LoadInst*> loads;
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        if (instruction.mayHaveSideEffects()) return {};
        auto* load = dyn_cast<LoadInst>(&instruction);
        if (load) loads.push_back(load);
      }
    }
    bool has_moved = false;
    erase_if(loads, [&](LoadInst* load) { return !loop_.makeLoopInvariant(load->getPointerOperand(), has_moved); });
    return loads;
  }

  // A load that was under a branch may now be in every iteration.
  void hoist(ArrayRef<LoadInst*> loads, BasicBlock& entry) {
    SmallPtrSet<const BasicBlock*, 4> certain;
    for (const BasicBlock* block = entry.getSingleSuccessor(); block && certain.insert(block).second;)
      block = block->getSingleSuccessor();
    for (LoadInst* load : loads) {
      if (certain.contains(copy_of(load)->getParent())) copy_of(load)->moveBefore(entry.getTerminator()->getIterator());
    }
  }

  Loop& loop_;
  BasicBlock& header_;
  const SmallVector<ForeseenBranch> branches_;
  IRBuilder<> builder_;
  ValueToValueMapTy copies_;
};

}  // namespace

bool peel_full_iterations(Function& function, const Style& style) {
  if (LoopInfo(DominatorTree(function)).empty()) return false;
  const Plan plan(function, style, false);
  std::vector<std::pair<Loop*, SmallVector<ForeseenBranch>>> chosen;
  for (Loop* loop : plan.order.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    auto branches = foresee_branches(*loop, plan);
    if (!branches.empty()) chosen.emplace_back(loop, std::move(branches));
  }
  for (auto& [loop, branches] : chosen) Peeler(*loop, std::move(branches)).peel();
  return !chosen.empty();
}

}  // namespace cuferry::lowering::cpu
