// What caches are keyed and checked by.
#pragma once

#include "driver/support/system.hpp"

namespace cuferry::driver {

/// The 128 bits of XXH3, as 32 hexadecimal digits.
std::string checksum(std::string_view bytes);
std::string checksum(const Words& words);
/// Of the content. Empty for what is not a regular file, or cannot be read.
std::string file_checksum(const fs::path& path);
/// Changes with a program or its configuration: a small file's checksum, and a large one's size and time.
std::string tool_identity(const fs::path& path);

}  // namespace cuferry::driver
