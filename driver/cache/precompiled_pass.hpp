// Runs one of clang's passes with a precompiled prelude, or else with one that lacks what few files need, where that
// gives what the plain command would.
#pragma once

#include "driver/plan/pass_command.hpp"

namespace cuferry::driver {

/// False if the pass has not succeeded, for whatever reason; it has then printed nothing, and is to be run plainly.
/// `empty_source` is the prelude's main file.
bool run_with_precompiled_prelude(const PassCommand& pass, const std::string& empty_source);

}  // namespace cuferry::driver
