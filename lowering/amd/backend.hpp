// The back end for AMD's GPUs: from a portable module to an object for one architecture.
#pragma once

#include <string>

#include "lowering/context.hpp"

namespace cuferry::lowering::amd {

// Throws Failure, as the other two do.
Machine::Description describe_machine(const Options& options);

// Returns the module's description, whose format is in abi/amd_bundle.h.
std::string lower(llvm::Module& module, const Context& context);

// `ld.lld -shared` makes a code object of the result.
std::string emit_object(llvm::Module& module, const Context& context);

}  // namespace cuferry::lowering::amd
