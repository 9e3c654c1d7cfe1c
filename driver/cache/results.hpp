// Remembers what was compiled and linked at run time, in the preludes' folder and under their limit.
#pragma once

#include "driver/cache/observations.hpp"

namespace cuferry::driver {

/// Nothing unless a whole result is stored, and the files that it was made from are as they were.
std::optional<std::string> find_result(const std::string& key);

/// `key` is a checksum of all that `result` depends on, but for `observations`, which were made after `start`.
void keep_result(const std::string& key, const std::string& result, const Observations& observations,
                 std::chrono::system_clock::time_point start);

}  // namespace cuferry::driver
