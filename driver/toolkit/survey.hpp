// Gathers from the machine what planning needs to know.
#pragma once

#include "driver/parse/invocation.hpp"
#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// The context, but for its intermediate folder. Throws when the SDK or a compiler is missing.
Context survey(const Home& home, const Toolkit& toolkit, const Invocation& invocation);

}  // namespace cuferry::driver
