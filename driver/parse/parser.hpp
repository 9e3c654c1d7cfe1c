// nvcc's command-line grammar.
#pragma once

#include "driver/parse/invocation.hpp"

namespace cuferry::driver {

/// Reads options files as it meets them, and adds the arguments that others imply. Throws nvcc's own messages.
Invocation parse(const Words& words);

/// `words` between those of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
Words with_environment_flags(const Words& words);

}  // namespace cuferry::driver
