// The sections with which headers and the front end mark declarations for later stages. A section survives templates,
// code generation and relocatable objects, so these names are part of the stored formats.
#pragma once

#include <string_view>

namespace cuferry::sections {

inline constexpr std::string_view managed = ".cuferry.managed";
inline constexpr std::string_view wrong_side = ".cuferry.wrong_side";
inline constexpr std::string_view kernel = ".cuferry.kernel";

// It is followed by the scope that the atomics of a function have: `device` or `block`.
inline constexpr std::string_view scope_prefix = ".cuferry.scope.";

}  // namespace cuferry::sections
