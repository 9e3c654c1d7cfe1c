// The attributes in which record-options leaves the floating-point options of a function.
#pragma once

#include <llvm/IR/Function.h>

namespace cuferry::lowering {

inline constexpr llvm::StringLiteral ftz_attribute = "cuferry-ftz";
inline constexpr llvm::StringLiteral no_fmad_attribute = "cuferry-no-fmad";

inline bool flushes_denormals(const llvm::Function& function) { return function.hasFnAttribute(ftz_attribute); }

}  // namespace cuferry::lowering
