// An entry is two files. KEY.pch is clang's. KEY.index has a checksum, the Make rule and the observations; the
// checksum covers both files and the state of all that was observed, so one comparison finds every reason not to use
// it. An empty index alone says that the prelude has been wanted once.
#include "driver/cache/store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>

#include "driver/support/checksum.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

constexpr std::uintmax_t default_limit = 512;

std::string checksum_of(const Prelude& prelude) {
  return checksum(Words{file_checksum(prelude.header.path()), prelude.rule, checksum(prelude.observations.records()),
                        prelude.observations.present_state()});
}

fs::path header_of(fs::path entry) { return entry.replace_extension(".pch"); }

/// Waits for one byte of the folder's lock file, so that a key needs no file of its own until its entry is whole.
std::optional<Descriptor> lock_key(const fs::path& folder, const std::string& key) {
  Descriptor file(::open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  struct flock byte{.l_type = F_WRLCK, .l_start = std::stol(key.substr(0, 7), nullptr, 16), .l_len = 1};
  if (fcntl(file.number(), F_OFD_SETLKW, &byte) != 0) return std::nullopt;
  return file;
}

}  // namespace

std::uintmax_t cache_size_limit() {
  const std::string text = environment("CUFERRY_CACHE_SIZE");
  if (text.empty()) return default_limit;
  std::uint32_t limit = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), limit);
  if (failure != std::errc() || *end != '\0') throw Error("CUFERRY_CACHE_SIZE is '" + text + "', not a number of MiB");
  return limit;
}

std::optional<fs::path> private_cache_folder() {
  const fs::path parent = user_folder("XDG_CACHE_HOME", ".cache");
  if (cache_size_limit() == 0 || parent.empty()) return std::nullopt;
  const fs::path folder = parent / "cuferry";
  std::error_code ignored;
  fs::create_directories(parent, ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  // Whoever can write there decides what is compiled.
  const bool is_private =
      stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return is_private ? std::optional(folder) : std::nullopt;
}

std::optional<PreludeStore> PreludeStore::open() {
  const std::optional<fs::path> folder = private_cache_folder();
  return folder ? std::optional(PreludeStore(*folder, cache_size_limit() << 20)) : std::nullopt;
}

std::optional<Prelude> PreludeStore::find(const fs::path& entry) const {
  const std::string text = is_present(entry) ? read_file(entry) : "";
  const std::size_t rule = text.find('\0') + 1;
  const std::size_t records = text.find('\0', rule) + 1;
  if (records == 0) return std::nullopt;
  Prelude prelude{Descriptor(::open(header_of(entry).c_str(), O_RDONLY)), Observations(text.substr(records)),
                  text.substr(rule, records - rule - 1)};
  if (text.substr(0, rule - 1) != checksum_of(prelude)) return std::nullopt;
  utimensat(AT_FDCWD, header_of(entry).c_str(), nullptr, 0);
  return prelude;
}

std::optional<Prelude> PreludeStore::provide(const std::string& key, const Maker& make) const {
  const fs::path entry = folder_ / (key + ".index");
  if (auto found = find(entry)) return found;
  // To make a prelude and use it takes longer than a plain compilation, so it must be likely to serve again.
  if (Descriptor(::open(entry.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)).number() >= 0) {
    shrink_cache(folder_, limit_);
    return std::nullopt;
  }
  const std::optional<Descriptor> lock = lock_key(folder_, key);
  if (!lock) return std::nullopt;
  if (auto found = find(entry)) return found;

  // An interrupted build leaves nothing there: the driver removes its temporary folder.
  const TemporaryFolder scratch;
  const std::string made = scratch.path() / "prelude";
  std::error_code failure;
  // The index stays, so that others wait for this prelude.
  fs::resize_file(entry, 0, failure);
  fs::remove(header_of(entry), failure);
  const auto start = std::chrono::system_clock::now();
  if (!make(made)) return std::nullopt;
  Prelude prelude{Descriptor(::open(made.c_str(), O_RDONLY)), Observations(read_file(made + ".observed")),
                  is_present(made + ".d") ? read_file(made + ".d") : ""};
  try {
    const std::string index = made + ".index";
    write_file(index, checksum_of(prelude) + '\0' + prelude.rule + '\0' + prelude.observations.records());
    // The checksum would be of other text than clang has read.
    if (prelude.observations.has_changed_since(start)) return prelude;
    // The header goes first: if a kill leaves it alone, it still counts towards the limit, and is removed in its turn.
    for (const auto& [from, to] : {std::pair{made, header_of(entry)}, {index, entry}}) {
      fs::permissions(from, fs::perms::owner_read | fs::perms::owner_write);
      fs::copy_file(from, to, fs::copy_options::overwrite_existing);
    }
    shrink_cache(folder_, limit_);
  } catch (const std::exception&) {
    // The disk is full, say. This compilation can still use what was made.
    fs::remove(header_of(entry), failure);
    fs::remove(entry, failure);
  }
  return prelude;
}

void shrink_cache(const fs::path& folder, std::uintmax_t limit) {
  // This bounds the number of entries too, and so the time that this takes.
  constexpr std::uintmax_t least_size = 128 << 10;
  struct Entry {
    std::vector<fs::path> files;
    std::uintmax_t size = 0;
    fs::file_time_type last_use = fs::file_time_type::min();
  };
  std::map<fs::path, Entry> by_key;
  std::error_code gone;
  for (const fs::path& file : folder_entries(folder)) {
    const std::uintmax_t size = fs::file_size(file, gone);
    if (gone || !file.has_extension()) continue;
    Entry& entry = by_key[file.stem()];
    entry.files.push_back(file);
    entry.size += size;
    entry.last_use = std::max(entry.last_use, fs::last_write_time(file, gone));
  }
  std::multimap<fs::file_time_type, const Entry*, std::greater<>> by_last_use;
  for (const auto& [key, entry] : by_key) by_last_use.emplace(entry.last_use, &entry);
  std::uintmax_t total = 0;
  for (const auto& [time, entry] : by_last_use) {
    total += std::max(entry->size, least_size);
    if (total <= limit) continue;
    for (const fs::path& file : entry->files) fs::remove(file, gone);
  }
}

}  // namespace cuferry::driver
