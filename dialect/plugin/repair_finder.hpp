// Reads an attempt's errors for those that nvcc would not have given.
#pragma once

#include "dialect/plugin/declarations.hpp"
#include "dialect/plugin/recorder.hpp"
#include "dialect/plugin/repairs.hpp"
#include "dialect/plugin/token_filter.hpp"

namespace cuferry::dialect {

// `repairs` and whatever else the errors call for. If that is nothing, the errors stand.
Repairs find_repairs(const Repairs& repairs, llvm::ArrayRef<RecordedDiagnostic> diagnostics, clang::Sema& sema,
                     TokenFilter& tokens, const Declarations& declarations);

}  // namespace cuferry::dialect
