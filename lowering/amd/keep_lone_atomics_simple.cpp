// keep-lone-atomics-simple: LLVM makes one atomic of those of a wave's lanes, which is wasted under
// `if (threadIdx.x == 0)`. This pass assumes that the optimiser has run. Where a branch proves the index to be zero, it
// leaves that index added to the address.
#include <llvm/IR/PatternMatch.h>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// The thread's index, if `block` is entered only where that is zero.
Value* zero_thread_index(BasicBlock& block) {
  using namespace PatternMatch;
  const BasicBlock* before = block.getSinglePredecessor();
  Value* index = nullptr;
  BasicBlock* other = nullptr;
  if (!before || !match(before->getTerminator(), m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(index), m_Zero()),
                                                      m_SpecificBB(&block), m_BasicBlock(other)))) {
    return nullptr;
  }
  const auto* call = dyn_cast<IntrinsicInst>(index);
  return call && call->getCalledFunction()->getName() == "llvm.amdgcn.workitem.id.x" ? index : nullptr;
}

}  // namespace

void keep_lone_atomics_simple(Function& function) {
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(function)) {
    Value* zero = zero_thread_index(*update->getParent());
    if (!zero) continue;
    // An address that seems to differ between lanes keeps LLVM from combining them.
    update->setOperand(0, IRBuilder<>(update).CreatePtrAdd(update->getPointerOperand(), zero));
  }
}

}  // namespace cuferry::lowering::amd
