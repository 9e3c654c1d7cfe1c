// What the driver knows of the chosen target. It arrives as one JSON argument.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "driver/support/libraries.hpp"

namespace cuferry::check {

using driver::Library;
using driver::library_of_file;
using driver::library_of_header;
using driver::library_of_name;

class Target {
 public:
  using Texts = std::map<std::string, std::string, std::less<>>;

  Target() = default;
  /// Throws for text that the driver did not write.
  explicit Target(std::string_view json);

  std::string name;
  long long warp_size = 32;
  long long max_threads = 1024;
  long long launch_bound = 1024;
  /// The lowest default bound of any target, and who has it.
  long long lowest_bound = 1024;
  std::string lowest_bound_target;
  Texts covers;
  Texts lacks;

  /// False when the SDK is not here, so that nothing can be said to be missing.
  bool toolkit_is_known() const { return !header_folders_.empty(); }
  bool declares(std::string_view identifier) const;
  bool has_header(std::string_view header) const;
  bool has_library(std::string_view library) const;

 private:
  std::vector<std::string> header_folders_;
  std::vector<std::string> library_folders_;
  std::vector<std::string> renamed_libraries_;
  /// Read on first use: many files call nothing but their own functions.
  mutable std::optional<std::unordered_set<std::string>> declared_;
};

}  // namespace cuferry::check
