// What LLVM's PTX needs before NVIDIA's tools read it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cuferry::tuning {

// Names `target`, which clang cannot for a family architecture, guards the operands that ptxas would convert, and
// writes comparisons as ptxas expects them. Throws lowering::ptx::Error if the text cannot be cut into tokens.
std::string fix_up_ptx(llvm::StringRef ptx, llvm::StringRef target);

}  // namespace cuferry::tuning
