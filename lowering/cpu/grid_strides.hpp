// A gang in a grid-stride loop touches a sliver of a new page in each round, which no hardware prefetcher foresees.
// Loops must be in LLVM's simplified form.
#pragma once

namespace llvm {
class Function;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// If the kernel is just such a loop, and a round leaves nothing for the next, it now does only Block::round. The
// runtime then takes a run of blocks through each round in turn.
void run_round_by_round(llvm::Function& body);

void emit_prefetch(llvm::IRBuilderBase& builder, llvm::Value* address, unsigned bytes_ahead);

// In any other such loop, the gangs of a block take turns of a few rounds, so that together they read long pieces. Each
// asks for what it will load in its next turn.
void pace_grid_strides(llvm::Function& function, unsigned width);

}  // namespace cuferry::lowering::cpu
