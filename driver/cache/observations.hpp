// What clang looked at while it precompiled a prelude, or compiled a program of NVRTC.
#pragma once

#include <chrono>

#include "driver/support/system.hpp"

namespace cuferry::driver {

class Observations {
 public:
  /// Records that each end in a NUL, and start with their kind: F, a file that was read; D, a folder that was searched;
  /// H, the name of a header that was searched for in those; P, any other path at which one was looked for, as
  /// beside its includer; W, an identifier, unless it starts with an underscore; U, that the clock or embedded data was
  /// read.
  explicit Observations(std::string records);

  const std::string& records() const { return records_; }
  bool saw_identifier(const std::string& name) const;
  /// Whether a search of `folder` would have found one of the headers.
  bool has_header_in(const fs::path& folder) const;
  bool is_repeatable() const { return is_repeatable_; }
  /// Those would mean other files in another working folder.
  bool read_relative_paths() const;
  /// A text that changes when a file does, or when a header appears in a folder or leaves it.
  std::string present_state() const;
  /// Whether one of the files has been written or replaced since then, or a header has appeared.
  bool has_changed_since(std::chrono::system_clock::time_point start) const;

 private:
  std::string records_;
  Words files_;
  Words folders_;
  Words headers_;
  Words other_paths_;
  bool is_repeatable_ = true;
};

}  // namespace cuferry::driver
