// Values differ if they come from the gang's record or from memory that may change. So does all that is computed
// between a branch on such a value and its post-dominator, and every phi there.
#include "lowering/cpu/analysis/gang_divergence.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool is_source_of_divergence(const Instruction& value) {
  if (value.hasMetadata(LLVMContext::MD_invariant_load)) return false;
  return value.mayReadOrWriteMemory() || isa<AllocaInst>(value) || (isa<CallInst>(value) && !isa<IntrinsicInst>(value));
}

}  // namespace

GangDivergence::GangDivergence(Function& function) : post_dominators_(function) {
  for (const Instruction& value : instructions(function)) {
    if (is_source_of_divergence(value)) mark(value);
  }
  while (!work_.empty()) {
    const Instruction& value = *work_.pop_back_val();
    if (value.isTerminator() && value.getNumSuccessors() > 1 && is_uniform(*value.getParent()))
      diverge_at(*value.getParent());
    for (const User* user : value.users()) {
      if (gang_field_in(*user) != offsetof(abi::Gang, block)) mark(*cast<Instruction>(user));
    }
  }
}

void GangDivergence::mark(const Instruction& value) {
  if (varying_.insert(&value).second) work_.push_back(&value);
}

const BasicBlock* GangDivergence::join_of(const BasicBlock& fork) const {
  return post_dominators_[&fork]->getIDom()->getBlock();
}

void GangDivergence::diverge_at(const BasicBlock& fork) {
  controls(fork, [&](const BasicBlock& block) {
    if (divergent_.insert(&block).second) {
      for (const Instruction& value : block) mark(value);
    }
    return false;
  });
  if (const BasicBlock* join = join_of(fork)) {
    for (const PHINode& phi : join->phis()) mark(phi);
  }
}

bool GangDivergence::controls(const BasicBlock& fork, function_ref<bool(const BasicBlock&)> test) const {
  SmallPtrSet<const BasicBlock*, 16> seen;
  if (const BasicBlock* join = join_of(fork)) seen.insert(join);
  SmallVector<const BasicBlock*> ahead(successors(&fork));
  while (!ahead.empty()) {
    const BasicBlock* block = ahead.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (test(*block)) return true;
    append_range(ahead, successors(block));
  }
  return false;
}

}  // namespace cuferry::lowering::cpu
