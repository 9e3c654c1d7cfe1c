// A GPU's shared addresses have 32 bits, so there an unsigned index that has wrapped below zero steps backwards.
#pragma once

namespace llvm {
class Module;
}

namespace cuferry::lowering {

// Makes such indices signed, where a function indexes from a place inside a __shared__ variable.
void wrap_shared_indices(llvm::Module& module);

}  // namespace cuferry::lowering
