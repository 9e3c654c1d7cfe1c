// What the passes that copy loops share: the measure of a loop's size, and the call of LLVM's unroller.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/PassManager.h>

namespace cuferry::tuning {

// Roughly the number of PTX instructions in one iteration.
uint64_t loop_size(const llvm::Loop& loop);

// Whether it holds a barrier, a warp operation or anything else that is convergent.
bool synchronises(const llvm::Loop& loop);

class Unroller {
 public:
  // Puts every loop in the form that unrolling needs.
  Unroller(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

  // The loops that may be unrolled, each before the one that contains it.
  llvm::SmallVector<llvm::Loop*> candidates() const;

  llvm::ScalarEvolution& evolution() const { return evolution_; }
  bool changed() const { return changed_; }

  // With `remainder`, a second loop runs the iterations left over. Returns whether the loop is still there, unrolled.
  bool unroll(llvm::Loop& loop, unsigned count, bool remainder);

 private:
  llvm::Function& function_;
  llvm::FunctionAnalysisManager& analyses_;
  llvm::LoopInfo& loops_;
  llvm::ScalarEvolution& evolution_;
  bool changed_ = false;
};

}  // namespace cuferry::tuning
