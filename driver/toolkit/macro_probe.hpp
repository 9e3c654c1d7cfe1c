// Asks the host compiler and clang's two passes which macros they predefine under the invocation's flags.
#pragma once

#include "driver/plan/predefined_macros.hpp"
#include "driver/plan/translation.hpp"

namespace cuferry::driver {

/// Throws if one of the compilers refuses the flags.
MacroListings list_predefined_macros(const Context& context, const Translation& translation);

}  // namespace cuferry::driver
