// Such values are put in variables, the jumps are added, and the variables become values again.
#include "lowering/amd/scheduling/liveness.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cuferry::lowering::amd {

using namespace llvm;

SmallVector<BasicBlock*> where_live(Instruction& value, const Blocks& among) {
  SmallVector<BasicBlock*> pending, found;
  for (const Use& use : value.uses()) {
    auto* phi = dyn_cast<PHINode>(use.getUser());
    pending.push_back(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  for (SmallPtrSet<BasicBlock*, 16> seen{value.getParent()}; !pending.empty();) {
    BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (among.contains(block)) found.push_back(block);
    append_range(pending, predecessors(block));
  }
  return found;
}

AllocaInst* new_variable(Function& function, Type* type) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin()).CreateAlloca(type);
}

void put_in_registers(Function& function, ArrayRef<AllocaInst*> variables) {
  DominatorTree tree(function);
  PromoteMemToReg(variables, tree);
}

}  // namespace cuferry::lowering::amd
