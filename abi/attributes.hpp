// The marks that the dialect's passes leave in a module for the passes of a back end.
#pragma once

#include <string_view>

namespace cuferry::attributes {

// Of a kernel's parameter that is __restrict__ and has lost its `noalias`. It overlaps no other parameter or variable
// where either is written, but other threads may reach its memory at any barrier.
inline constexpr std::string_view restrict_parameter = "cuferry-restrict";

// A module flag: no other file's device code will be linked with this one.
inline constexpr std::string_view whole_program = "cuferry.whole-program";

}  // namespace cuferry::attributes
