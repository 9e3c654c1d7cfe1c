// The part of a toolkit that its toolchain file describes: links, wrapped headers and renamed libraries.
#pragma once

#include "driver/config/toolchain.hpp"

namespace cuferry::driver {

/// One file of a toolkit: a link to `destination`, or else a file with `text`.
struct Entry {
  fs::path destination;
  std::string text;
};

/// Whether the toolkit at `root` has the files of those components, and only those, that are present now.
bool has_present_components(const fs::path& root, const Toolchain& toolchain, const Variables& variables);

/// By path below the toolkit's root.
std::map<fs::path, Entry> lay_out(const Toolchain& toolchain, const Variables& variables);

}  // namespace cuferry::driver
