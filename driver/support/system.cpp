#include "driver/support/system.hpp"

#include <fnmatch.h>
#include <glob.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(const std::string& action, const fs::path& path) {
  throw Error("Could not " + action + " '" + path.string() + "': " + std::strerror(errno));
}

}  // namespace

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value ? value : "";
}

Words environment_matching(const Words& patterns) {
  Words settings;
  for (char** entry = environ; *entry; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH) == 0;
    };
    if (std::ranges::any_of(patterns, matches) && !environment(name).empty()) settings.emplace_back(*entry);
  }
  std::ranges::sort(settings);
  return settings;
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const File file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail("read", path);
  std::string content;
  std::array<char, 16384> block;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    content.append(block.data(), size);
    if (content.size() > limit) {
      throw Error("'" + path.string() + "' is larger than the limit of " + std::to_string(limit >> 20) + " MiB");
    }
  }
  if (std::ferror(file.get())) fail("read", path);
  return content;
}

void write_file(const fs::path& path, std::string_view content, Writing writing) {
  const char* mode = writing == Writing::append ? "abe" : "wbe";
  const File file = path == "-" ? File(stdout, std::fflush) : File(std::fopen(path.c_str(), mode), std::fclose);
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    fail("write", path);
  }
}

bool is_present(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

fs::path user_folder(const std::string& variable, const std::string& below_home) {
  if (const fs::path chosen = environment(variable); chosen.is_absolute()) return chosen;
  const fs::path home = environment("HOME");
  return home.is_absolute() ? home / below_home : "";
}

Words glob_paths(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  Words paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::vector<fs::path> folder_entries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), fs::directory_iterator{});
  std::ranges::sort(entries);
  return entries;
}

std::optional<fs::path> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const std::string& folder : is_path ? Words{""} : split(environment("PATH"), ':')) {
    fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) return candidate;
  }
  return std::nullopt;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = fs::absolute(parent / "cuferry-XXXXXX");
  if (!mkdtemp(name.data())) fail("make a temporary folder in", parent);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::default_parent() {
  const std::string chosen = environment("TMPDIR");
  return chosen.empty() ? "/tmp" : chosen;
}

}  // namespace cuferry::driver
