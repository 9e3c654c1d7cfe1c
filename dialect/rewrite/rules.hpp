// The spellings that nvcc accepts and clang does not. A rule reads either a file as written or, in the plugin, what
// its macros expanded to.
#pragma once

#include <optional>

#include "dialect/rewrite/tokens.hpp"

namespace cuferry::dialect {

// `k << <1, n>> >()` and `k<<<{2, 3}, n>>>()`.
void rewrite_launches(Tokens tokens, Edits& edits);

// `%laneid` for `%%laneid`, and operands with too few or too many commas.
void rewrite_assembly(Tokens tokens, Edits& edits);

// The "C" constraint. The result needs clang 21 and <cuferry/repairs.h>, and the tokens must be free of macros.
void splice_assembly_constants(Tokens tokens, Edits& edits);

// `#pragma unroll` where clang refuses it, `#pragma` as a macro's body, and nvcc's diagnostic pragmas.
void rewrite_pragmas(const LexedFile& file, Edits& edits);

// One of nvcc's diagnostic pragmas, in the words of `#pragma clang diagnostic`.
struct DiagnosticChange {
  llvm::StringRef action;  // push, pop, ignored, warning or error
  std::vector<llvm::StringRef> groups;
};

// Nothing if the pragma `name` is not about diagnostics.
std::optional<DiagnosticChange> read_diagnostic_pragma(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> arguments);

}  // namespace cuferry::dialect
