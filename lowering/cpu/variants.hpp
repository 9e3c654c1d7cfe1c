// Decides which variants each kernel gets, weighing their speed against the time that they take to build.
#pragma once

#include <vector>

#include "lowering/context.hpp"
#include "lowering/cpu/ir/kernel.hpp"

namespace cuferry::lowering::cpu {

// Each kernel comes with its scalar body, which is dropped if no launch can need it. With `explain`, says why a kernel
// is not vectorised.
void make_variants(llvm::Module& module, std::vector<Kernel>& kernels, const Context& context, bool explain);

}  // namespace cuferry::lowering::cpu
