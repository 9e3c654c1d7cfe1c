// Counts live values in the order that the IR has. ptxas reorders, and adds registers of its own, so this is a guess.

#include "tuning/register_pressure.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <limits>

#include "tuning/cost_model.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// An instruction reads a parameter from constant memory, and holds a constant offset itself.
bool needs_register(const Value* value) {
  value = value->stripInBoundsConstantOffsets();
  const auto* load = dyn_cast<LoadInst>(value);
  const auto* source = load ? dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets()) : nullptr;
  return isa<Instruction>(value) && !isa<AllocaInst>(value) && !(source && source->hasByValAttr());
}

using LiveValues = DenseSet<const Value*>;

DenseMap<const BasicBlock*, LiveValues> live_at_ends(const Function& function) {
  DenseMap<const BasicBlock*, LiveValues> live;
  for (const Instruction& value : instructions(function)) {
    SmallVector<const BasicBlock*> pending;
    for (const Use& use : value.uses()) {
      const BasicBlock* block = cast<Instruction>(use.getUser())->getParent();
      if (const auto* phi = dyn_cast<PHINode>(use.getUser())) {
        pending.push_back(phi->getIncomingBlock(use));
      } else if (block != value.getParent()) {
        append_range(pending, predecessors(block));
      }
    }
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      if (live[block].insert(&value).second && block != value.getParent()) append_range(pending, predecessors(block));
    }
  }
  return live;
}

}  // namespace

unsigned registers_for(const Value& value, const DataLayout& layout) {
  Type* type = value.getType();
  if (!type->isSized() || type->isIntegerTy(1)) return 0;
  return divideCeil(layout.getTypeSizeInBits(type).getFixedValue(), 32);
}

unsigned register_pressure(const Function& function) {
  if (function.getInstructionCount() > cost::longest_measured_function) return std::numeric_limits<unsigned>::max();
  const auto size = [&](const Value* value) {
    return needs_register(value) ? registers_for(*value, function.getDataLayout()) : 0;
  };
  auto ends = live_at_ends(function);
  unsigned most = 0;
  for (const BasicBlock& block : function) {
    LiveValues& live = ends[&block];
    unsigned count = 0;
    for (const Value* value : live) count += size(value);
    for (const Instruction& instruction : reverse(block)) {
      most = std::max(most, count);
      if (isa<PHINode>(instruction)) break;
      if (live.erase(&instruction)) count -= size(&instruction);
      for (const Value* operand : instruction.operands()) {
        if (isa<Instruction>(operand) && live.insert(operand).second) count += size(operand);
      }
    }
  }
  return most;
}

}  // namespace cuferry::tuning
