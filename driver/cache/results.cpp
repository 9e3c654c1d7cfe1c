// A result is one file, KEY.jit: a line with a checksum, a line with the size of the observations, those, and the
// result. The checksum also covers the state of all that was observed, so one comparison finds every reason not to use
// it, a file that is still being written too.
#include "driver/cache/results.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "driver/cache/store.hpp"
#include "driver/support/checksum.hpp"

namespace cuferry::driver {
namespace {

std::string result_checksum(std::string_view body, const Observations& observations) {
  return checksum(Words{checksum(body), observations.present_state()});
}

}  // namespace

std::optional<std::string> find_result(const std::string& key) try {
  const std::optional<fs::path> folder = private_cache_folder();
  if (!folder || !is_present(*folder / (key + ".jit"))) return std::nullopt;
  const fs::path file = *folder / (key + ".jit");
  const std::string stored = read_file(file);
  const std::size_t body = stored.find('\n') + 1, records = stored.find('\n', body) + 1;
  const std::size_t size = std::stoull(stored.substr(body, records - body));
  const Observations observations(stored.substr(records, size));
  if (stored.substr(0, body - 1) != result_checksum(std::string_view(stored).substr(body), observations))
    return std::nullopt;
  utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
  return stored.substr(records + size);
} catch (const std::exception&) {
  return std::nullopt;
}

void keep_result(const std::string& key, const std::string& result, const Observations& observations,
                 std::chrono::system_clock::time_point start) {
  const std::optional<fs::path> folder = private_cache_folder();
  if (!folder || !observations.is_repeatable()) return;
  const std::string body = std::to_string(observations.records().size()) + '\n' + observations.records() + result;
  const std::string sum = result_checksum(body, observations);
  // The checksum would be of other text than clang has read.
  if (observations.has_changed_since(start)) return;
  const fs::path file = *folder / (key + ".jit");
  try {
    write_file(file, sum + '\n' + body);
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    shrink_cache(*folder, cache_size_limit() << 20);
  } catch (const std::exception&) {
    // The disk is full, say.
    std::error_code ignored;
    fs::remove(file, ignored);
  }
}

}  // namespace cuferry::driver
