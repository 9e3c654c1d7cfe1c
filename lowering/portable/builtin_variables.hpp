// threadIdx, blockIdx, blockDim and gridDim, which the headers declare as external objects.
#pragma once

namespace llvm {
class Module;
}

namespace cuferry::lowering {

// Each function that uses one gets a local copy, filled from primitives.
void replace_builtin_variables(llvm::Module& module);

}  // namespace cuferry::lowering
