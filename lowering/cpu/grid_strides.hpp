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

// Asks for what later gangs will load in the same round of such a loop, and for what this one will load soon.
void prefetch_grid_strides(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
