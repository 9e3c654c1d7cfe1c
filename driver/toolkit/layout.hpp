// The part of a toolkit that its toolchain file describes: links, wrapped headers and renamed libraries.
#pragma once

#include "driver/config/toolchain.hpp"

namespace cuferry::driver {

/// One file of a toolkit: a link to `destination`, or else a file with `text`.
struct Entry {
  fs::path destination;
  std::string text;
};

/// By path below the toolkit's root.
std::map<fs::path, Entry> lay_out(const Toolchain& toolchain, const Variables& variables);

}  // namespace cuferry::driver
