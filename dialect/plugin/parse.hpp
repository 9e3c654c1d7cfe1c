// Shows a parsed file to whoever wants to make the dialect's repairs in another way.
#pragma once

#include <functional>

#include "dialect/plugin/declarations.hpp"
#include "dialect/plugin/recorder.hpp"
#include "dialect/plugin/repairs.hpp"
#include "dialect/plugin/token_filter.hpp"

namespace cuferry::dialect {

struct Parse {
  clang::Sema& sema;
  TokenFilter& tokens;
  const Repairs& repairs;
  const Declarations& declarations;
  // The errors from which clang recovers as nvcc would are among these, as remarks.
  llvm::ArrayRef<RecordedDiagnostic> diagnostics;
};

// Called in each attempt, once all is parsed and instantiated, and before any function loses its body.
inline std::function<void(const Parse&)> parse_observer;

}  // namespace cuferry::dialect
