// Records the launches, copies and fills that a platform carries out.
#pragma once

#include "runtime/platform/commands.hpp"

namespace cuferry::profile {

using Executor = std::function<void(runtime::Command&)>;

/// For one stream whose commands end when `execute` returns. With no profile, it is `execute` itself.
Executor timed(Executor execute);

}  // namespace cuferry::profile
