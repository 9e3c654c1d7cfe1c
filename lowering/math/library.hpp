// Supplies the functions that device code calls and does not define.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "lowering/options.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering {

// A math function may be called as `sinf`, `__cuferry_sinf` or `llvm.sin.f32`. It becomes an intrinsic if processors
// have an instruction for it, else a function of library/ if there is one, else a call of the C library.
// For a GPU it is an intrinsic or a call, as the back end has better ones.
// What NVIDIA's driver provides (vprintf, malloc and the like) comes from library/ too.
void link_library(llvm::Module& module, const Options& options);

// The approximate functions and rsqrt count too.
bool is_libm_function(llvm::StringRef name);

}  // namespace cuferry::lowering
