// NVVM's intrinsics as PTX, so that one table of instructions defines both.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cuferry::lowering {

// `name` follows "llvm.nvvm."; `operands` counts the result too. Empty if the intrinsic is not known.
std::string ptx_for_intrinsic(llvm::StringRef name, unsigned operands);

}  // namespace cuferry::lowering
