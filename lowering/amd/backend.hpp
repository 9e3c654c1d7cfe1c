// The back end for AMD's GPUs: from a portable module to an object for one architecture.
#pragma once

#include <string>

#include "lowering/options.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering::amd {

struct Compiled {
  std::string object;       // `ld.lld -shared` makes a code object of it
  std::string description;  // see abi/amd_bundle.h
};

// Throws Failure.
Compiled compile(llvm::Module& module, const Options& options);

}  // namespace cuferry::lowering::amd
