// What nvcc prints about itself. Build tools parse all of it but the help.
#pragma once

#include "driver/config/toolkit.hpp"

namespace cuferry::driver {

std::string version_text(const Toolkit& toolkit);
std::string help_text();
/// For -arch-ls and -code-ls; `prefix` is "compute_" or "sm_".
std::string architecture_list(const Toolkit& toolkit, const std::string& prefix);
/// The NAME=value lines that -v and --dryrun begin with.
std::string settings_text(const Toolkit& toolkit);

}  // namespace cuferry::driver
