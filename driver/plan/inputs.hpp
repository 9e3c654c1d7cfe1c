// What each input file is, by its suffix or by -x.
#pragma once

#include "driver/parse/invocation.hpp"

namespace cuferry::driver {

struct Input {
  enum class Kind { cuda, c, cxx, ptx, linkable, program };

  std::string path;
  Kind kind;
  /// The host compiler's name for the language.
  std::string language;

  /// The file's name without its folder and suffix.
  std::string stem() const;
  bool is_source() const { return kind < Kind::linkable; }
};

/// Throws nvcc's messages when there is no input, or one that the phase cannot use.
std::vector<Input> classify_inputs(const Invocation& invocation);

}  // namespace cuferry::driver
