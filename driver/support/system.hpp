// Files, the environment and PATH.
#pragma once

#include <cstdio>
#include <filesystem>
#include <limits>
#include <optional>
#include <utility>

#include "driver/support/text.hpp"

namespace cuferry::driver {

namespace fs = std::filesystem;

/// Empty if the variable is not set.
std::string environment(const std::string& name);
/// NAME=VALUE for each variable that is not empty and whose name matches one of the shell's extended patterns, sorted.
Words environment_matching(const Words& patterns);

/// "-" is the standard input. Throws for a file that cannot be read or is larger than `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit = std::numeric_limits<std::size_t>::max());
enum class Writing { replace, append };
/// "-" is the standard output.
void write_file(const fs::path& path, std::string_view content, Writing writing = Writing::replace);
inline void print(std::string_view text) { write_file("-", text); }
inline void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

/// False also for a path that cannot be examined.
bool is_present(const fs::path& path);
/// One of the XDG folders: the variable's, else `below_home`. Empty if the user has no home.
fs::path user_folder(const std::string& variable, const std::string& below_home);
/// The paths that match a shell pattern, sorted.
Words glob_paths(const std::string& pattern);
/// A folder's entries, sorted; none if it is absent.
std::vector<fs::path> folder_entries(const fs::path& folder);

/// A name with a slash is taken as it is; any other is looked up in PATH.
std::optional<fs::path> find_program(const std::string& name);

/// Owns an open file. Its number is negative if opening failed.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int number() const { return number_; }
  /// It also holds for a child that inherits the file.
  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }

 private:
  int number_;
};

/// A new folder that only the user can read. It is removed with its content.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = default_parent());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  static fs::path default_parent();
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace cuferry::driver
