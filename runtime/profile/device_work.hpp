// Records the launches, copies and fills that a platform carries out.
#pragma once

#include "runtime/platform/commands.hpp"

namespace cuferry::profile {

/// These two are for a profile that is on. Times are those of now().
std::int64_t next_stream();
void record_command(const runtime::Command& command, std::int64_t stream, std::int64_t begin, std::int64_t end);

using Executor = std::function<void(runtime::Command&)>;

/// For one stream whose commands end when `execute` returns. With no profile, it is `execute` itself.
Executor timed(Executor execute);

}  // namespace cuferry::profile
