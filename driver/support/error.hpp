// The one exception that the driver throws: its text is shown to the user, and the exit status is 1.
#pragma once

#include <stdexcept>

namespace cuferry::driver {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cuferry::driver
