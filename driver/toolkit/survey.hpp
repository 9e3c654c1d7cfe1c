// Gathers from the machine what planning needs to know.
#pragma once

#include "driver/parse/invocation.hpp"
#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// The context, but for its intermediate folder. Throws when the SDK or a compiler is missing.
Context survey(const Home& home, const Toolkit& toolkit, const Invocation& invocation);

/// The part of that which needs no host compiler and no invocation.
Context survey_target(const Home& home, const Toolkit& toolkit);

/// NAME=VALUE for each variable that may change what clang or the lowering makes.
Words environment_of_compilation();

}  // namespace cuferry::driver
