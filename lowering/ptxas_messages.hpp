// A message about a line of a PTX module has the form that ptxas gives it.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/FormatVariadic.h>

#include <string>

namespace cuferry::lowering {

// Debug information with this producer holds such lines.
inline constexpr llvm::StringLiteral ptx_producer = "PTX";

inline std::string ptxas_message(llvm::StringRef file, unsigned line, llvm::StringRef kind,
                                 const llvm::Twine& message) {
  return llvm::formatv("{0}, line {1}; {2,-8}: {3}", file, line, kind, message.str());
}

}  // namespace cuferry::lowering
