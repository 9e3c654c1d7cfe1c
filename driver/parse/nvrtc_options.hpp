// NVRTC's options. Most are nvcc's, and so go through the flag maps.
#pragma once

#include "driver/parse/invocation.hpp"

namespace cuferry::driver {

struct NvrtcOptions {
  /// Those that nvcc has too, and macros that stand for the others. It has no inputs.
  Invocation invocation;
  /// They may be headers in memory.
  Words forced_includes;
  bool searches_source_folder = true;
  bool uses_cache = true;
};

/// Throws in NVRTC's words.
NvrtcOptions parse_nvrtc_options(const Words& words);

}  // namespace cuferry::driver
