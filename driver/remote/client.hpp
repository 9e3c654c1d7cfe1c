// Sends a pass to another machine, through a launcher such as distcc.
#pragma once

#include "driver/config/toolkit.hpp"
#include "driver/plan/pass_command.hpp"

namespace cuferry::driver {

/// The words of CUFERRY_LAUNCHER. Throws if they name no program.
Words configured_launcher();

/// False if the pass has not succeeded, and is to be run here. `fallback_reason` is then what the launcher printed, if
/// it ran.
bool run_through_launcher(const Words& launcher, const PassCommand& pass, const Home& home,
                          std::string& fallback_reason);

}  // namespace cuferry::driver
