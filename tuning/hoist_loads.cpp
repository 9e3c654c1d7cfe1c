// hoist-loads: ptxas overlaps the loads of one basic block only, and a division or a square root ends a block, since it
// has a slow path. This pass moves a load from global memory up beside an earlier one, past such ends, so that the
// thread waits once for both. It moves only a load that runs exactly when the earlier one does, and only past
// arithmetic, other plain loads, and stores that are proved to be elsewhere. It stops when registers get scarce.
//
//   x = a[i]; if (x < 0) s += 1; y = b[i];   ->   x = a[i]; y = b[i]; if (x < 0) s += 1;

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"
#include "tuning/register_pressure.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

LoadInst* as_global_load(Instruction& instruction) {
  auto* load = dyn_cast<LoadInst>(&instruction);
  return load && load->isSimple() && load->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL ? load : nullptr;
}

bool has_slow_path(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallBase>(&instruction)) {
    const StringRef name = call->getCalledOperand()->getName();
    return name.starts_with("__internal_") || name.starts_with("llvm.sqrt.") || name.starts_with("llvm.nvvm.sqrt.") ||
           name.starts_with("llvm.nvvm.div.r") || name.starts_with("llvm.nvvm.rcp.r");
  }
  return instruction.getOpcode() == Instruction::FDiv ||
         (instruction.isIntDivRem() && instruction.getType()->isIntegerTy(64));
}

// The back end joins such loads into one, if they stay together.
bool are_neighbours(const LoadInst& first, const LoadInst& second) {
  const auto distance =
      second.getPointerOperand()->getPointerOffsetFrom(first.getPointerOperand(), first.getDataLayout());
  return distance && static_cast<uint64_t>(std::abs(*distance)) < cost::widest_access;
}

// Gathers, behind one load, those that follow it.
class LoadGroup {
 public:
  LoadGroup(LoadInst& leader, unsigned spare_registers, FunctionAnalysisManager& analyses)
      : leader_(leader),
        last_(&leader),
        spare_registers_(spare_registers),
        aliases_(analyses.getResult<AAManager>(*leader.getFunction())),
        cycles_(analyses.getResult<CycleAnalysis>(*leader.getFunction())),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(*leader.getFunction())),
        post_dominators_(analyses.getResult<PostDominatorTreeAnalysis>(*leader.getFunction())) {}

  // Adds to `placed` the loads that now overlap with the leader. Returns whether any moved.
  bool gather(SmallPtrSetImpl<const LoadInst*>& placed) {
    for (Instruction* next = leader_.getNextNode(); next;) {
      Instruction& instruction = *next;
      if (!pass(instruction)) break;
      next = instruction.isTerminator() ? cross_branch(*instruction.getParent()) : instruction.getNextNode();
      LoadInst* load = as_global_load(instruction);
      SmallSetVector<Instruction*, 8> address;
      if (!load || is_overwritten(*load) || !collect(load->getPointerOperand(), address, cost::deepest_hoisted_address))
        continue;
      used_registers_ += registers_for(*load, load->getDataLayout());
      if (used_registers_ > spare_registers_ && !(last_ != &leader_ && are_neighbours(*last_, *load))) break;
      placed.insert(load);
      if (!is_past_end_) continue;
      for (Instruction* part : address) part->moveBefore(leader_.getIterator());
      load->moveAfter(last_);
      last_ = load;
    }
    return last_ != &leader_;
  }

 private:
  // Returns whether a load may move up past the instruction.
  bool pass(Instruction& instruction) {
    if (++distance_ > cost::longest_way_to_hoist) return false;
    is_past_end_ |= instruction.isTerminator() || has_slow_path(instruction);
    if (auto* store = dyn_cast<StoreInst>(&instruction); store && store->isSimple()) {
      stores_.push_back(store);
      return true;
    }
    if (instruction.isTerminator()) return isa<BranchInst, SwitchInst>(instruction);
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call && (isAssumeLikeIntrinsic(call) || call->getCalledOperand()->getName().starts_with("__internal_")))
      return !call->mayWriteToMemory() || call->onlyAccessesInaccessibleMemOrArgMem();
    return !instruction.mayHaveSideEffects() && !(call && call->isConvergent());
  }

  // Passes all ways from the block's end to where they meet, and returns the first instruction there.
  Instruction* cross_branch(BasicBlock& block) {
    const DomTreeNode* node = post_dominators_.getNode(&block)->getIDom();
    BasicBlock* merge = node ? node->getBlock() : nullptr;
    const Cycle* cycle = cycles_.getCycle(&block);
    const auto is_later_in_iteration = [&](const BasicBlock* other) {
      return cycles_.getCycle(other) == cycle && dominators_.properlyDominates(&block, other) &&
             !(cycle && cycle->isEntry(other));
    };
    if (!merge || !is_later_in_iteration(merge)) return nullptr;
    SmallSetVector<BasicBlock*, 8> between(llvm::from_range, successors(&block));
    for (size_t i = 0; i < between.size(); ++i) {
      BasicBlock* side = between[i];
      if (side == merge) continue;
      if (!is_later_in_iteration(side) || !all_of(*side, [&](Instruction& inside) { return pass(inside); }))
        return nullptr;
      between.insert_range(successors(side));
    }
    return &merge->front();
  }

  bool is_overwritten(const LoadInst& load) {
    return !load.hasMetadata(LLVMContext::MD_invariant_load) && any_of(stores_, [&](const StoreInst* store) {
      return !aliases_.isNoAlias(MemoryLocation::get(store), MemoryLocation::get(&load));
    });
  }

  // Lists the arithmetic that must move for `value` to be known before the leader, operands first.
  bool collect(Value* value, SmallSetVector<Instruction*, 8>& parts, int depth) const {
    auto* part = dyn_cast<Instruction>(value);
    if (!part || parts.contains(part) || dominators_.dominates(part, &leader_)) return true;
    const auto* call = dyn_cast<CallBase>(part);
    if (depth == 0 || isa<PHINode, AllocaInst>(part) || part->mayReadOrWriteMemory() || part->mayHaveSideEffects() ||
        (call && call->isConvergent()))
      return false;
    if (!all_of(part->operands(), [&](Value* operand) { return collect(operand, parts, depth - 1); })) return false;
    parts.insert(part);
    return true;
  }

  LoadInst& leader_;
  LoadInst* last_;
  unsigned spare_registers_;
  unsigned used_registers_ = 0;
  int distance_ = 0;
  bool is_past_end_ = false;
  SmallVector<StoreInst*> stores_;
  AAResults& aliases_;
  const CycleInfo& cycles_;
  const DominatorTree& dominators_;
  const PostDominatorTree& post_dominators_;
};

}  // namespace

bool hoist_loads(Function& function, FunctionAnalysisManager& analyses) {
  const unsigned pressure = register_pressure(function);
  if (pressure >= cost::most_pressure_after_hoisting) return false;
  const unsigned spare = std::min(cost::most_pressure_after_hoisting - pressure, cost::most_hoisted_registers);
  SmallVector<LoadInst*> loads;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& instruction : *block) {
      if (LoadInst* load = as_global_load(instruction)) loads.push_back(load);
    }
  }
  SmallPtrSet<const LoadInst*, 32> placed;
  bool changed = false;
  for (LoadInst* load : loads) {
    if (!placed.contains(load)) changed |= LoadGroup(*load, spare, analyses).gather(placed);
  }
  return changed;
}

}  // namespace cuferry::tuning
