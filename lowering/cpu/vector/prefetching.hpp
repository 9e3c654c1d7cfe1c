// A gang in a grid-stride loop reads a sliver of a new page in each round, which no hardware prefetcher foresees.
#pragma once

namespace llvm {
class Function;
}

namespace cuferry::lowering::cpu {

// Asks for what later gangs will load in the same round of such a loop. Loops must be in LLVM's simplified form.
void prefetch_grid_strides(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
