// A kernel's control flow as a wave goes through it: where threads meet or wait, and how far a branch parts them.
//
// A wave runs the blocks in their BlockOrder, each with the lanes that have got there. So lanes are together at a block
// if they reach it in the same iteration of every loop around it.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Instructions.h>

#include <map>

#include "lowering/amd/scheduling/events.hpp"
#include "lowering/block_order.hpp"
#include "lowering/machine.hpp"

namespace cuferry::lowering::amd {

// Makes loops simple and closed, and branches two-way, and lets each meeting but an aligned one begin a block.
void prepare_flow(llvm::Function& function, Machine& machine);

// What follows from a branch if lanes take both its sides.
struct Span {
  llvm::BitVector blocks;                      // They run without some of those lanes.
  llvm::SmallVector<llvm::BasicBlock*> joins;  // Lanes get to them in different ways, or different iterations.
  llvm::BasicBlock* end = nullptr;             // All that are left are together again there, if anywhere.
  bool is_for_good = false;                    // Some may not be left, though what they did concerns the others.
};

// Sets of blocks are indexed by position.
class Flow : public BlockOrder {
 public:
  explicit Flow(llvm::Function& function);

  bool has(const llvm::BitVector& set, const llvm::BasicBlock* block) const { return set[position_of(block)]; }
  llvm::BitVector no_blocks() const { return llvm::BitVector(blocks.size()); }

  // Whether the block ends in a branch both of whose sides matter to other threads.
  bool forks(const llvm::BasicBlock* block) const;
  const Span& span_of(llvm::BasicBlock* fork) const;

  llvm::BitVector warp_operations, warp_syncs, aligned_operations, block_barriers, named_barriers;
  llvm::BitVector waits;  // the latches of the loops that may wait
  // A lane that leaves these for good concerns no other thread, so it does not matter when it goes on.
  llvm::BitVector live;
  llvm::BitVector may_return, may_write, may_meet_block;  // from there on

 private:
  llvm::BitVector blocks_with(llvm::function_ref<bool(const llvm::Instruction&)> test) const;
  llvm::BitVector closure(llvm::BitVector set, bool forward) const;
  bool loses_lanes(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;
  bool is_last_live(llvm::BasicBlock* block) const;

  llvm::BitVector after_write_;
  mutable std::map<const llvm::BasicBlock*, Span> spans_;
};

}  // namespace cuferry::lowering::amd
