// A module with managed variables, where there are several devices.
#pragma once

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// Device 0 runs the image itself. Each context of another device gets an instance with variables of its own, except
// that the pages of its managed variables are the first one's. The source must outlive the image.
std::shared_ptr<const Image> load_managed_image(const ImageSource& source);

}  // namespace cuferry::runtime
