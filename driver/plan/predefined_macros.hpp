// nvcc preprocesses both sides of a file with the host compiler, so both see its macros. These functions give clang's
// passes the same ones, from what each compiler says that it predefines.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

/// Those of a compiler's flags that can change its predefined macros, without the user's own -D and -U.
Words flags_that_set_macros(const Words& flags);

/// What three compilers print under -dM -E.
struct MacroListings {
  std::string host_compiler;
  std::string host_pass;
  std::string device_pass;
};

struct MacroFlags {
  Words host_pass;
  Words device_pass;
};

/// The -U and -D flags that turn each pass's macros into the host compiler's.
MacroFlags flags_to_match_host(const MacroListings& listings);

struct GccVersion {
  int major = 0;
  int minor = 0;
};

/// Zero if the listing is clang's.
GccVersion gcc_version(const std::string& listing);

}  // namespace cuferry::driver
