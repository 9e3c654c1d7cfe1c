// Supplies the functions that device code calls and does not define.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "lowering/options.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering {

void link_library(llvm::Module& module, const Options& options);

// The approximate functions and rsqrt count too.
bool is_libm_function(llvm::StringRef name);

}  // namespace cuferry::lowering
