// A build that fails for a part of CUDA which the target lacks gets one message that says so, in place of the many
// errors that follow from it.
#pragma once

#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// `errors`, of a compiler or a linker that failed, as the user should read them. Other failures stay as they are.
std::string explain_absence(const std::string& errors, const Context& context);

}  // namespace cuferry::driver
