// Atomic additions to global memory whose results nobody looks at during the kernel. A core adds them up in a table of
// its own (abi::HeldSums), so that cores do not fight over a histogram's or a total's cache line.
#pragma once

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// Marks the additions of a kernel's body, if no thread can tell that they reach memory late.
void hold_sums(llvm::Function& body);

bool is_held(const llvm::Instruction& instruction);

// Turns the marked additions into updates of the table.
void lower_held_sums(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
