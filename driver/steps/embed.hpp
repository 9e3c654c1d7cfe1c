// Puts a unit's device image into its host object, in place of the placeholder.
#pragma once

#include <string>

namespace cuferry::driver {

/// An object with no kernel or device variable has no placeholder, and comes back as it is.
std::string embed_image(std::string object, const std::string& image);

}  // namespace cuferry::driver
