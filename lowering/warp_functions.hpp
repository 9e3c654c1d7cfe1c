// A warp function holds the expansion of one matrix instruction, which is hundreds of shuffles and products. All 32
// lanes call it together, with the mask of members first, and it returns a struct of numbers. A back end that keeps it
// out of line compiles that expansion once for the module, and not once for each use. The value of its
// attribute may say what it computes; see matrices.hpp.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cuferry::lowering {

inline constexpr char warp_function_attribute[] = "cuferry-warp-function";

inline bool is_warp_function(const llvm::Function& function) {
  return function.hasFnAttribute(warp_function_attribute);
}

inline bool calls_warp_function(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call && call->getCalledFunction() && is_warp_function(*call->getCalledFunction());
}

}  // namespace cuferry::lowering
