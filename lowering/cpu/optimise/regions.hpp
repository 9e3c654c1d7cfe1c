// The parts of form-regions.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include <optional>
#include <vector>

namespace cuferry::lowering::cpu {

// Code between barriers. It is entered at its first block, and left by the only branch of its last.
struct GangRegion {
  bool contains(const llvm::Value* value) const;
  bool leaves_values() const;

  llvm::SmallSetVector<llvm::BasicBlock*, 8> blocks;  // in reverse post-order
  llvm::BasicBlock* before = nullptr;                 // runs once for the block
};

bool has_side_effects(const llvm::BasicBlock* block);

// Makes all gangs pass a numbered step that only some came to. Values may then no longer dominate their uses after it.
// False if the step is in a loop that the gangs leave apart, or if that would change the order of steps. Those with
// lower numbers must have been done.
bool converge_step(llvm::CallInst& step);

// Nothing if some gangs may miss a barrier. The function has one return. It may be left with more blocks.
std::optional<std::vector<GangRegion>> find_regions(llvm::Function& function, llvm::ArrayRef<llvm::CallInst*> barriers);

// A test of the form `threadIdx.x < bound` without which the region is idle, or null.
llvm::ICmpInst* find_column_bound(const GangRegion& region, unsigned width);

}  // namespace cuferry::lowering::cpu
