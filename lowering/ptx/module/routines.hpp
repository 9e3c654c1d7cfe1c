// The kernels and functions of a module: their signatures and bodies.
#pragma once

#include "lowering/options.hpp"
#include "lowering/ptx/module/variables.hpp"

namespace cuferry::lowering::ptx {

// That of a kernel is as clang gives it, with CUDA's layout of the parameters.
Signature signature_of(const Routine& routine, llvm::LLVMContext& context);

// `function` has that signature and a subprogram. Every error has its line.
void define_routine(const Routine& routine, llvm::Function& function, const Symbols& symbols,
                    Initialisers& initialisers, const Options& options);

}  // namespace cuferry::lowering::ptx
