// The dominator tree, with what follows a loop hung beside the loop, walked with children in reverse post-order.
#include "lowering/block_order.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace cuferry::lowering {

using namespace llvm;

namespace {

using Children = DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>>;

// In a long chain of `else if` or of early returns, lanes would be left waiting at every link while the rest of the
// chain runs. So a short side goes before a far longer one.
void put_short_sides_first(Children& children, ArrayRef<BasicBlock*> parents_first) {
  constexpr unsigned far_longer = 64;
  DenseMap<const BasicBlock*, unsigned> sizes;
  for (BasicBlock* block : reverse(parents_first)) {
    auto& own = children[block];
    unsigned size = 1;
    for (const BasicBlock* child : own) size += sizes.lookup(child);
    sizes[block] = size;
    const auto is_side = [&](const BasicBlock* child) { return child->getSinglePredecessor() == block; };
    if (own.size() >= 2 && is_side(own[0]) && is_side(own[1]) && sizes[own[0]] > far_longer * sizes[own[1]])
      std::swap(own[0], own[1]);
  }
}

}  // namespace

BlockOrder::BlockOrder(Function& function) : dominators(function), loops(dominators) {
  BasicBlock* entry = &function.getEntryBlock();
  const auto dominator_of = [&](const BasicBlock* block) { return dominators[block]->getIDom()->getBlock(); };
  Children children;
  SmallVector<BasicBlock*> empty_returns;
  const ReversePostOrderTraversal traversal(&function);
  for (BasicBlock* block : traversal) {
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
  put_short_sides_first(children, to_vector(traversal));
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
