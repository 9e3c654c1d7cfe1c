// Rewrites the text of one source file from nvcc's spellings to clang's.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace cuferry::dialect {

// The new text, in which every line keeps its number; nothing if none is needed.
// `source` must be followed by a null character.
std::optional<std::string> rewrite_source(llvm::StringRef source);

}  // namespace cuferry::dialect
