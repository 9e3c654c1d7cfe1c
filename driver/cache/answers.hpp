// Remembers what compilers answered about themselves, since asking takes ten times as long as all else that the driver
// does.
#pragma once

#include <functional>

#include "driver/support/text.hpp"

namespace cuferry::driver {

/// `key` must hold all that the answer depends on. `ask` is called if no whole answer is stored, and may throw.
std::string remembered_answer(const Words& key, const std::function<std::string()>& ask);

}  // namespace cuferry::driver
