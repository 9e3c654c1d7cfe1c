// Cuts PTX into tokens.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace cuferry::lowering::ptx {

struct Token {
  // A word runs through dots and double colons: `ld.shared::cta.u32` is one.
  enum class Kind { word, number, string, punctuation, end };
  Kind kind;
  llvm::StringRef text;
};

// The last token is of kind `end`.
std::vector<Token> tokenize(llvm::StringRef text);

}  // namespace cuferry::lowering::ptx
