// Makes a variant of a kernel in which neighbouring threads are the lanes of vectors.
#pragma once

#include <llvm/Support/Error.h>

#include "lowering/context.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/kernel.hpp"

namespace cuferry::lowering::cpu {

// Adds the variant's function to the module, and leaves `body` as it is. `variant` comes with its traits, its width
// and whether it needs whole warps. The error says why the kernel needs a scalar variant.
llvm::Expected<Variant> vectorise(llvm::Function& body, Variant variant, const Effects& effects,
                                  const Context& context);

}  // namespace cuferry::lowering::cpu
