// The host and device passes read one source, and so mostly say the same. The user hears each thing once.
#pragma once

#include <set>
#include <string>

#include "driver/support/text.hpp"

namespace cuferry::driver {

class DiagnosticFilter {
 public:
  /// `text` without the diagnostics that an earlier text had, and without clang's closing count.
  std::string unseen(const std::string& text);

 private:
  std::set<std::string> seen_;
};

/// Whether a failed pass's `text` shows that it did not get past the preprocessor. nvcc has a status for that.
bool failed_before_parsing(const std::string& text);

/// A note at the place of each error in `text` that holds one of the keys of `hints`.
std::string hints_for(const std::string& text, const Variables& hints);

}  // namespace cuferry::driver
