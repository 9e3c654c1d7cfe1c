// The plugin's part in preprocessing: rewritten files and nvcc's pragmas.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <functional>

namespace clang {
class DiagnosticsEngine;
class Preprocessor;
}  // namespace clang

namespace cuferry::dialect {

// From now on, a file that needs the rewrite is read from memory, under its own name.
void rewrite_files(clang::Preprocessor& preprocessor);

// Applies an option such as `--diag_suppress=177,1215`. Any other is ignored.
void apply_diagnostic_option(clang::DiagnosticsEngine& engine, llvm::StringRef option);

// Handles the pragmas that macros produce, which the rewrite cannot see. `disable_call_check` is called for those
// that exempt the next function from the check of its calls.
void add_pragma_handlers(clang::Preprocessor& preprocessor, const std::function<void()>& disable_call_check);

}  // namespace cuferry::dialect
