// The floating-point options of a source file, which stay with its functions through a device link.
#pragma once

#include "lowering/options.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cuferry::lowering {

// On a processor, division and square root are always exact, which is within what their approximate forms promise.
void record_precision(llvm::Module& module, const Options& options);

bool flushes_denormals(const llvm::Function& function);

// A processor's flush mode covers double precision too, and a GPU's does not. A kernel that cannot tell the difference
// gets the attribute "cuferry-flush-denormals", for the back end; the others flush around each operation.
void apply_denormal_rules(llvm::Module& module, const Options& options);

void apply_contraction_rules(llvm::Module& module);

}  // namespace cuferry::lowering
