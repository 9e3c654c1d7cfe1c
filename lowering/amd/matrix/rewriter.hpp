// Replaces the products of one region by the hardware's.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "lowering/amd/architecture.hpp"
#include "lowering/amd/matrix/regions.hpp"

namespace cuferry::lowering::amd::matrix {

// The rewrite changes no branch, so these stay true.
struct FunctionFacts {
  const llvm::DominatorTree& dominators;
  const llvm::LoopInfo& loops;
  const Machine::UniformValues& uniform;
};

// Leaves the calls and the phis that it has replaced, with no use but each other.
void rewrite_region(const WaveRegion& region, const Architecture& architecture, const FunctionFacts& facts);

}  // namespace cuferry::lowering::amd::matrix
