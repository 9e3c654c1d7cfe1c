// canonicalise and shape-control-flow: these assume the body of a kernel, in which a thread that exits, traps or
// returns has nothing left to do. They leave only two-way branches, and reducible loops in simplified and closed form.
// Every way out leads to one empty block that returns, and a block ends after each place at which a gang suspends.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void canonicalise(Function& function, Machine& machine) {
  machine.run("instcombine<no-verify-fixpoint>,early-cse,lower-switch,loop-simplify", function);
}

void shape_control_flow(Function& function, Machine& machine) {
  EliminateUnreachableBlocks(function);
  const auto original = instructions_of(function);
  BasicBlock* end = BasicBlock::Create(function.getContext(), "", &function);
  IRBuilder<>(end).CreateRetVoid();
  for (Instruction* instruction : original) {
    if (isa<ReturnInst, UnreachableInst>(instruction)) {
      ReplaceInstWithInst(instruction, BranchInst::Create(end));
    } else if (called_primitive(*instruction) == Primitive::exit || isa<AssumeInst>(instruction)) {
      instruction->eraseFromParent();
    } else if (suspends_gang(*instruction)) {
      instruction->getParent()->splitBasicBlock(instruction->getNextNode());
    }
  }
  if (pred_empty(end)) end->eraseFromParent();
  machine.run("dce,fix-irreducible,loop-simplify,lcssa", function);
}

}  // namespace cuferry::lowering::cpu
