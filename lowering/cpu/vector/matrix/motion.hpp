// Moves the instructions around a matrix primitive within their block, after widen-private-arrays.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace cuferry::lowering::cpu {

class Motion {
 public:
  explicit Motion(llvm::Function& function);

  // Whether a load or store does the same just before `place`, which is in its block.
  bool may_move(llvm::Instruction& access, llvm::Instruction& place);

  // Makes a value that is used later in the block of `place` come before it. It may fail after moving some operands.
  bool hoist(llvm::Value* value, llvm::Instruction& place, unsigned depth = 12);

 private:
  bool conflict(llvm::Instruction& access, llvm::Instruction& other);

  llvm::DominatorTree tree_;
  llvm::LoopInfo loops_;
  llvm::TargetLibraryInfoImpl known_functions_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::ScalarEvolution evolution_;
};

// A register keeps its bits through casts.
llvm::Value* without_casts(llvm::Value* value);
llvm::SmallVector<llvm::Use*> uses_through_casts(llvm::Value& value);

// Gives each of the call's results one extraction, just after the call, and no other use. Returns those.
llvm::SmallVector<llvm::Instruction*, 8> extract_results(llvm::CallInst& call);

}  // namespace cuferry::lowering::cpu
