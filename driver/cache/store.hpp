// The user's cache of precompiled preludes: private, bounded, and safe to share between parallel builds.
#pragma once

#include <functional>

#include "driver/cache/observations.hpp"

namespace cuferry::driver {

struct Prelude {
  /// Open, so that it outlives its replacement or removal by another build.
  Descriptor header;
  Observations observations;
  /// The Make rule of what it includes; empty unless its flags ask for one.
  std::string rule;
};

class PreludeStore {
 public:
  /// Nothing if there is no private cache folder.
  static std::optional<PreludeStore> open();

  /// Writes HEADER, HEADER.observed and perhaps HEADER.d, given HEADER. False if it could not.
  using Maker = std::function<bool(const fs::path&)>;
  /// `key` is a checksum. Nothing the first time that it is asked for. After that, an entry that is absent, damaged or
  /// out of date is made by one of those who want it.
  std::optional<Prelude> provide(const std::string& key, const Maker& make) const;

 private:
  PreludeStore(fs::path folder, std::uintmax_t limit) : folder_(std::move(folder)), limit_(limit) {}

  std::optional<Prelude> find(const fs::path& entry) const;

  fs::path folder_;
  std::uintmax_t limit_;
};

/// Removes the entries, of any kind, that were used longest ago, until `limit` bytes are left.
void shrink_cache(const fs::path& folder, std::uintmax_t limit);
/// The part of a key for code that is built for `native`. Machines with different processors may share a home folder.
inline std::string meaning_of_native() { return read_file("/proc/sys/kernel/hostname"); }
/// In MiB. Throws if CUFERRY_CACHE_SIZE is not a number.
std::uintmax_t cache_size_limit();
/// Nothing if CUFERRY_CACHE_SIZE is 0, or if the folder cannot be written or is open to other users.
std::optional<fs::path> private_cache_folder();

}  // namespace cuferry::driver
