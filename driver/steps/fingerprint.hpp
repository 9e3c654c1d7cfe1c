// ccache takes two compilations for the same if their -E output is, but that output shows one pass of several.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

/// Adds line markers to preprocessed `text` that stand for all else that decides the object: `settings`, the
/// `tools` (programs, or folders of files), and the names and contents of what the passes read, as their Make `rules`
/// list it.
/// `notice` is the file that keeps ccache from skipping -E.
std::string add_fingerprint(const std::string& text, const std::string& settings, const Words& tools,
                            const Words& rules, const std::string& notice);

}  // namespace cuferry::driver
