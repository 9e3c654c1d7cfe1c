// Finds the places at which a thread must let others run although the source has no barrier.
#pragma once

#include <cstdint>

#include "lowering/cpu/effects.hpp"

namespace llvm {
class BasicBlock;
}

namespace cuferry::lowering::cpu {

// The loop suspends once in `period` rounds, which is a power of two.
void suspend_on_back_edge(llvm::BasicBlock* header, llvm::BasicBlock* latch, std::uint32_t wait, unsigned period);

// A loop that may be waiting for another thread suspends as it goes round, with wait_split if it has no other way to
// end. Sleeps become such loops. Loops must be in LLVM's simplified form.
void insert_yields(llvm::Function& function, const Effects& effects);

// The instructions before which the lanes of a warp must meet.
llvm::SmallVector<llvm::Instruction*> find_warp_steps(llvm::Function& function);

// For one-thread gangs: the lanes of a warp meet at each volatile access, and no yield splits a gang.
void insert_warp_steps(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
