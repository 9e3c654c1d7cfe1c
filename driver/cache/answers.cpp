// An answer is one file, named after its key, that starts with a checksum. So a damaged or half-written one is not
// used.
#include "driver/cache/answers.hpp"

#include "driver/cache/store.hpp"
#include "driver/support/checksum.hpp"

namespace cuferry::driver {
namespace {

// Each takes about 16 KB. Beyond this number they are all dropped, and those in use are soon back.
constexpr std::size_t most_answers = 256;

std::string with_checksum(const std::string& answer) { return checksum(answer) + '\n' + answer; }

std::optional<std::string> load(const fs::path& file) try {
  const std::string stored = read_file(file);
  const std::string answer = stored.substr(stored.find('\n') + 1);
  return stored == with_checksum(answer) ? std::optional(answer) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

void save(const fs::path& file, const std::string& answer) try {
  if (folder_entries(file.parent_path()).size() >= most_answers) fs::remove_all(file.parent_path());
  fs::create_directory(file.parent_path(), file.parent_path().parent_path());
  write_file(file, with_checksum(answer));
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
} catch (const std::exception&) {
  // The disk is full, say.
  std::error_code ignored;
  fs::remove(file, ignored);
}

}  // namespace

std::string remembered_answer(const Words& key, const std::function<std::string()>& ask) {
  const std::optional<fs::path> cache = private_cache_folder();
  if (!cache) return ask();
  const fs::path file = *cache / "answers" / checksum(key);
  if (const std::optional<std::string> stored = load(file)) return *stored;
  std::string answer = ask();
  save(file, answer);
  return answer;
}

}  // namespace cuferry::driver
