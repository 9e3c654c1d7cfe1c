// The log through which profiled processes report to `cuferry profile`. Every process appends whole lines to one file:
//   VERSION KIND PROCESS TRACK BEGIN END NUMBER <tab> DETAIL <tab> NAME
// Times are nanoseconds of the monotonic clock.
#pragma once

namespace cuferry::profile {

inline constexpr int log_version = 1;
/// The log's path. Nothing is recorded without it.
inline constexpr char log_variable[] = "CUFERRY_PROFILE_LOG";
/// The library that NVTX's headers load. They are C, and spell this name themselves.
inline constexpr char nvtx_variable[] = "CUFERRY_PROFILE_NVTX";

enum class Kind : char {
  // The track of these is a stream, and the number counts bytes.
  kernel = 'K',
  copy = 'C',
  fill = 'F',
  // The track of these is a thread, and the detail is NVTX's domain.
  push = '(',
  pop = ')',
  start = '[',  ///< the number pairs it with its end
  end = ']',
  mark = '!',
  thread_name = 'T',
  process_name = 'P',
};

}  // namespace cuferry::profile
