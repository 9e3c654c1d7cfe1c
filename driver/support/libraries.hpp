// The parts of CUDA, known by how their functions, headers and library files are named.
#pragma once

#include <string_view>

namespace cuferry::driver {

struct Library {
  std::string_view title;
  /// A capital letter follows it in each of the library's names.
  std::string_view name_prefix;
  /// Prefixes, in lower case and with spaces between them.
  std::string_view headers;
  std::string_view files;
  /// What to use on a target that lacks it.
  std::string_view substitute;
};

/// Each gives null for what is not CUDA's.
const Library* library_of_name(std::string_view identifier);
const Library* library_of_header(std::string_view header);
/// `file` is the NAME of -lNAME.
const Library* library_of_file(std::string_view file);

}  // namespace cuferry::driver
