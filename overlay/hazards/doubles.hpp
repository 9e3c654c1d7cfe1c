// Finds kernels that keep data in doubles, for GPUs on which a double has only float's precision.
//
//   double sum = 0; sum += x[i];      a variable, an array or a parameter of that type
//   (double)a * b                     arithmetic that the source widens on purpose
//   x[i] * 0.5 + exp(2.0 * y)         not this: a literal promotes floats, and the result is a float again
#pragma once

namespace llvm {
class Function;
class Instruction;
class Module;
}  // namespace llvm

namespace cuferry::overlay {

// Marks what only the front end's own IR shows, before variables are put in registers.
void mark_doubles(llvm::Module& module);

// Whether the instruction may be found below.
bool may_keep_double(const llvm::Instruction& instruction);

// The first place, or null. `function` is of a module that was marked and then flattened.
const llvm::Instruction* find_kept_double(const llvm::Function& function);

}  // namespace cuferry::overlay
