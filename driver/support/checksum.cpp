#include "driver/support/checksum.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cinttypes>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cuferry::driver {
namespace {

std::string digits_of(XXH128_hash_t hash) {
  std::array<char, 33> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return digits.data();
}

}  // namespace

std::string checksum(std::string_view bytes) { return digits_of(XXH3_128bits(bytes.data(), bytes.size())); }

std::string checksum(const Words& words) { return checksum(join(words, std::string(1, '\0'))); }

std::string file_checksum(const fs::path& path) {
  // Opening a pipe must not wait for its writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::array<char, 65536> block;
  for (off_t left = status.st_size; left > 0;) {
    const ssize_t size = read(file.number(), block.data(), block.size());
    if (size <= 0) return "";
    XXH3_128bits_update(&state, block.data(), size);
    left -= size;
  }
  return digits_of(XXH3_128bits_digest(&state));
}

std::string tool_identity(const fs::path& path) {
  // A compiler's programs may have hundreds of megabytes.
  constexpr off_t largest_read = 1 << 20;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  if (status.st_size <= largest_read) return file_checksum(path);
  return std::to_string(status.st_size) + " " + std::to_string(status.st_mtim.tv_sec) + "." +
         std::to_string(status.st_mtim.tv_nsec);
}

}  // namespace cuferry::driver
