// The stage that every back end shares: it takes what is NVIDIA's out of a module.
#pragma once

#include "lowering/options.hpp"
#include "passes/runner.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering {

// Decides what becomes of an undefined symbol: an error in the words of ptxas, one in nvlink's, or NeedsLink.
enum class Linking { whole_program, separate, at_run_time };

// Thrown for a module that has no fault but that it needs others.
struct NeedsLink {};

// Makes the module of one source file fit to be linked with others.
void prepare_unit(llvm::Module& module, const Options& options, passes::Runner& runner);

// Leaves ordinary IR whose only undefined functions are LLVM's generic intrinsics, primitives and the C math library.
// Only kernels and device variables stay external, and what they cannot reach is gone. Throws Failure.
void make_portable(llvm::Module& module, const Options& options, Linking linking, passes::Runner& runner);

}  // namespace cuferry::lowering
