// What profiled processes recorded, and the two forms in which it is shown.
#pragma once

#include <cstdint>
#include <ostream>

#include "abi/profile_log.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {

/// A range is one event, whose kind is that of its beginning.
struct ProfileEvent {
  profile::Kind kind = profile::Kind::mark;
  std::int64_t process = 0, track = 0, begin = 0, end = 0, number = 0;
  std::string detail, name;

  bool is_device_work() const {
    return kind == profile::Kind::kernel || kind == profile::Kind::copy || kind == profile::Kind::fill;
  }
};

using Recording = std::vector<ProfileEvent>;

/// Ranges that were never closed end with the last event of their process.
Recording read_recording(const fs::path& log);

/// Tables of calls and time. Empty if there is nothing to count.
std::string summarise(const Recording& recording);

/// Chrome's trace event format, which Perfetto opens.
void write_timeline(const Recording& recording, std::ostream& output);

}  // namespace cuferry::driver
