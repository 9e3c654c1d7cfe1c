// A build that fails for a part of CUDA which the target lacks says so, at the first error that this caused.
#pragma once

#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// `errors`, of a compiler or a linker that failed, with that explanation added. No error is left out.
std::string explain_absence(const std::string& errors, const Context& context);

}  // namespace cuferry::driver
