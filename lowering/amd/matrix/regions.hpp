// A matrix instruction uses every lane of the wave, active or not, and spreads each warp's matrices over all of them.
// So it runs only in a region that the whole wave goes through together. A test at the region's entry decides that, and
// a wave that fails it runs a copy, which keeps the primitives' own expansions.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include <vector>

#include "lowering/machine.hpp"

namespace cuferry::lowering::amd::matrix {

using Blocks = llvm::SmallSetVector<llvm::BasicBlock*, 8>;

// A loop with its exits, or a run of instructions.
struct WaveRegion {
  llvm::BasicBlock* entry;  // it starts empty, and is one of the blocks
  Blocks blocks;
  Blocks whole;  // those that all lanes run together; every product is in one
  bool is_loop;

  bool contains(const llvm::Value* value) const;
  // Whether all lanes take the same one of the phi's values.
  bool is_chosen_together(const llvm::PHINode& phi) const;
  // The first place in the region at which `value` is known.
  llvm::BasicBlock::iterator after(llvm::Value* value) const;
};

// Makes regions around the calls that `is_product` picks. The function's loops must be simplified and in LCSSA form,
// and it must have no critical edge.
std::vector<WaveRegion> make_regions(llvm::Function& function, unsigned wave_size, Machine& machine,
                                     llvm::function_ref<bool(const llvm::Instruction&)> is_product);

}  // namespace cuferry::lowering::amd::matrix
