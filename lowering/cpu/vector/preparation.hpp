// Brings one thread's code into the few forms that the vectoriser knows.
#pragma once

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// Block copies of a known size become loads and stores, shared addresses and the lane index become arithmetic, and
// hints to the optimiser go.
void expand_for_lanes(llvm::Function& function, unsigned width, unsigned warp_size);

// For gangs that span rows.
void look_up_thread_indices(llvm::Function& function);

// Every way out leads to one empty block that returns, and a block ends after each place at which a gang suspends.
void shape_control_flow(llvm::Function& function);

// A barrier or a yield; warp operations do not suspend a vector gang.
bool suspends_gang(const llvm::Instruction& instruction);

}  // namespace cuferry::lowering::cpu
