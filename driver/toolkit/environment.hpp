// The environment in which build systems find a toolkit, and no other CUDA.
#pragma once

#include "driver/config/toolkit.hpp"

namespace cuferry::driver {

/// The variables to change in the present environment, undoing an earlier choice. An empty value means "unset".
Variables toolkit_environment(const Toolkit& toolkit);

}  // namespace cuferry::driver
