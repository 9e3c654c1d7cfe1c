// The optimisation of device code while it still describes one thread.
#pragma once

#include "lowering/cpu/target.hpp"

namespace cuferry::lowering::cpu {

// Inlines nearly everything, since only what is in the kernel's own body is vectorised, and then simplifies with
// passes that keep the shape of loops and indices.
void optimise_threads(llvm::Module& module, Target& target);

}  // namespace cuferry::lowering::cpu
