// Appends to the log of `cuferry profile`. Each event is written at once, so a crash, _exit or fork loses nothing.
#pragma once

#include <cstdint>
#include <string_view>

#include "abi/profile_log.hpp"

namespace cuferry::profile {

struct Event {
  Kind kind;
  std::int64_t track = 0;
  std::int64_t begin = 0, end = 0;
  std::uint64_t number = 0;
  std::string_view detail, name;
};

bool is_on();
std::int64_t now();
/// Any thread may call it, once is_on() has said yes.
void record(const Event& event);

}  // namespace cuferry::profile
