// PTX for a module of NVVM IR. Programs that call libNVVM read its instructions, show them, and hand them on.
#pragma once

#include <string>

#include "lowering/options.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering::nvvm {

// Spoils the module, which must have been through prepare_unit. Throws Failure, and LLVM's back end for NVPTX ends the
// process at some things that it cannot write.
std::string ptx_listing(llvm::Module& module, const Options& options);

}  // namespace cuferry::lowering::nvvm
