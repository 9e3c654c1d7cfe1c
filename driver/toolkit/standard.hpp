// Our Thrust, CUB and libcu++ need C++17, while those of the CUDA version that we report took C++11.
#pragma once

#include "driver/parse/invocation.hpp"
#include "driver/plan/context.hpp"

namespace cuferry::driver {

/// Puts C++17 in the place of an older standard, with a warning, if a source includes one of those libraries. Only a
/// call with such a standard has its sources preprocessed to find that out.
void adopt_needed_standard(Invocation& invocation, Context& context);

}  // namespace cuferry::driver
