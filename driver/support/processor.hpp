// The two kinds of processor that host code may be for, by their names in a GNU triple.
#pragma once

namespace cuferry::driver {

inline constexpr const char* processors[] = {"x86_64", "aarch64"};

#ifdef __aarch64__
inline constexpr const char* own_processor = "aarch64";
#else
inline constexpr const char* own_processor = "x86_64";
#endif

}  // namespace cuferry::driver
