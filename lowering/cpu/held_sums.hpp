// Atomic additions to global memory whose results nobody looks at during the kernel. A core adds them up in a table of
// its own (abi::HeldSums), so that cores do not fight over a histogram's or a total's cache line.
#pragma once

namespace llvm {
class Function;
class Instruction;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace cuferry::lowering::cpu {

// Marks the additions of a kernel's body, if no thread can tell that they reach memory late.
void hold_sums(llvm::Function& body);

bool is_held(const llvm::Instruction& instruction);

// Adds a vector of abi::held_run_length 32-bit integers to the words from `start`, at the end of an unfinished block.
// A word whose term is 0 need not exist.
void add_to_held_run(llvm::IRBuilderBase& builder, llvm::Value* start, llvm::Value* terms);

// Turns the marked additions into updates of the table.
void lower_held_sums(llvm::Function& function);

}  // namespace cuferry::lowering::cpu
