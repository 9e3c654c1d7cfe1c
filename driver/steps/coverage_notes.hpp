// clang writes the notes of a file's coverage as g++ 11 does, which the gcov of a later g++ cannot read.
#pragma once

#include <string>
#include <string_view>

namespace cuferry::driver {

/// clang's `notes` in the format of that major version of g++, where 0 stands for clang.
/// The names of sources in them are relative to `folder`.
std::string convert_coverage_notes(std::string_view notes, int gcc_major, const std::string& folder);

}  // namespace cuferry::driver
