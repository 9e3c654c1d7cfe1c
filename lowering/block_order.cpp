// The dominator tree, with what follows a loop hung beside the loop, walked with children in reverse post-order.
#include "lowering/block_order.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace cuferry::lowering {

using namespace llvm;

BlockOrder::BlockOrder(Function& function) : dominators(function), loops(dominators) {
  BasicBlock* entry = &function.getEntryBlock();
  const auto dominator_of = [&](const BasicBlock* block) { return dominators[block]->getIDom()->getBlock(); };
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> children;
  SmallVector<BasicBlock*> empty_returns;
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    if (block == entry) continue;
    // It comes last even if an endless loop does not lead to it.
    if (isa<ReturnInst>(block->front())) {
      empty_returns.push_back(block);
      continue;
    }
    BasicBlock* parent = dominator_of(block);
    for (const Loop* loop = loops[parent]; loop && !loop->contains(block); loop = loops[parent]) {
      parent = dominator_of(loop->getHeader());
    }
    children[parent].push_back(block);
  }
  children[entry].append(empty_returns);

  SmallVector<std::pair<BasicBlock*, unsigned>> stack{{entry, 0}};
  while (!stack.empty()) {
    const auto [block, parent] = stack.pop_back_val();
    const unsigned position = blocks.size();
    positions[block] = position;
    blocks.push_back(block);
    parents.push_back(parent);
    for (BasicBlock* child : reverse(children[block])) stack.emplace_back(child, position);
  }
}

}  // namespace cuferry::lowering
