// The files that the user named, and the headers of theirs that those include.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "check/source/outline.hpp"

namespace cuferry::check {

namespace fs = std::filesystem;

struct File {
  enum class Kind { source, build };

  /// Throws if it cannot be read.
  File(fs::path path, Kind kind);
  File(const File&) = delete;

  fs::path path;
  Kind kind;
  std::string text;
  Lexed lexed;
  Outline outline;
};

class Project {
 public:
  /// Each path is a file, or a folder to search. Throws for one that cannot be read.
  explicit Project(const std::vector<std::string>& paths);

  const std::vector<const File*>& files() const { return files_; }
  /// The project's own header that `includer` means, or null.
  const File* find_header(const File& includer, std::string_view header);
  /// `file`, and then all that it includes, directly or not.
  std::vector<const File*> visible_from(const File& file);

 private:
  void add(const fs::path& path, File::Kind kind);
  void add_folder(const fs::path& folder);
  const File& load(const fs::path& path, File::Kind kind);

  std::map<fs::path, File> loaded_;
  std::vector<const File*> files_;
  std::multimap<std::string, const File*> by_name_;
  std::map<std::pair<const File*, std::string_view>, const File*> found_headers_;
};

/// Without its byte order mark. Throws if it cannot be read.
std::string read_text(const fs::path& path);

}  // namespace cuferry::check
