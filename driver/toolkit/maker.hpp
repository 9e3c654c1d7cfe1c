// Makes toolkits: the shipped ones at build time, and any other under $XDG_DATA_HOME when it is first chosen.
#pragma once

#include "driver/config/toolkit.hpp"

namespace cuferry::driver {

/// The toolkit for "TARGET[:ARCH[,ARCH...]]", or for the hardware found if `choice` is empty.
Toolkit provide_toolkit(const Home& home, const std::string& choice);

/// The toolkit that env.sh chose in this shell, or else the one for the hardware found.
Toolkit current_toolkit(const Home& home);

/// The target that `source env.sh` chooses.
std::string default_target(const Home& home);

/// Makes toolkits/TARGET anew for each shipped target whose SDK is here.
void ship_toolkits(const Home& home);

}  // namespace cuferry::driver
