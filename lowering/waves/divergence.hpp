// Where the threads of a wave part, and which of them get where.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <array>
#include <bitset>
#include <vector>

#include "lowering/waves/variation.hpp"

namespace cuferry::lowering::waves {

// A branch that may part the lanes of a wave.
struct Fork {
  const llvm::BranchInst* branch;
  LaneBits lanes;
  // The innermost loop that holds both sides, or null.
  const llvm::Loop* loop;
  // By their numbers, the blocks that each side reaches in one iteration of that loop.
  std::array<llvm::BitVector, 2> reach;

  bool leads_only_to(unsigned side, const llvm::Instruction& target) const {
    const unsigned block = target.getParent()->getNumber();
    return reach.at(side)[block] && !reach.at(1 - side)[block];
  }
};

// What holds for every thread that reaches a place.
struct Guard {
  const llvm::Value* condition;
  bool outcome;

  bool operator==(const Guard&) const = default;
};

using Guards = llvm::SmallVector<Guard>;
using Threads = std::bitset<block_threads>;

struct Divergence {
  Divergence(llvm::Function& analysed, Widths widths);

  Guards guards_of(const llvm::Instruction& instruction) const;
  // Those that no condition on the thread's index alone keeps out.
  Threads threads_under(llvm::ArrayRef<Guard> guards) const;
  bool contradict(const Guard& first, const Guard& second) const;

  llvm::Function& function;
  const Widths widths;
  const llvm::DominatorTree tree;
  const llvm::LoopInfo loops;
  const Variations values;
  std::vector<Fork> forks;
};

}  // namespace cuferry::lowering::waves
