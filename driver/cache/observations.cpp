#include "driver/cache/observations.hpp"

#include <sys/stat.h>

#include "driver/support/checksum.hpp"

namespace cuferry::driver {

Observations::Observations(std::string records) : records_(std::move(records)) {
  for (const std::string& record : split(records_, '\0')) {
    if (record[0] == 'F') files_.push_back(record.substr(1));
    if (record[0] == 'D') folders_.push_back(record.substr(1));
    if (record[0] == 'H') headers_.push_back(record.substr(1));
    if (record[0] == 'P') other_paths_.push_back(record.substr(1));
    if (record[0] == 'U') is_repeatable_ = false;
  }
}

bool Observations::saw_identifier(const std::string& name) const {
  return records_.find('\0' + ("W" + name) + '\0') != std::string::npos;
}

bool Observations::has_header_in(const fs::path& folder) const {
  return std::ranges::any_of(headers_, [&](const std::string& name) { return is_present(folder / name); });
}

bool Observations::read_relative_paths() const {
  return std::ranges::any_of(files_, [](const std::string& file) { return !file.starts_with('/'); });
}

std::string Observations::present_state() const {
  std::string state;
  for (const std::string& file : files_) state += file_checksum(file) + '\n';
  for (const std::string& path : other_paths_) state += is_present(path) ? '1' : '0';
  for (const fs::path folder : folders_) {
    if (!is_present(folder)) continue;
    for (const std::string& name : headers_) state += is_present(folder / name) ? '1' : '0';
    state += folder;
  }
  return state;
}

bool Observations::has_changed_since(std::chrono::system_clock::time_point start) const {
  using namespace std::chrono;
  const auto now = system_clock::now();
  Words present = files_;
  std::ranges::copy_if(other_paths_, std::back_inserter(present), is_present);
  for (const fs::path folder : folders_) {
    for (const std::string& name : headers_) {
      if (is_present(folder / name)) present.push_back(folder / name);
    }
  }
  return std::ranges::any_of(present, [&](const std::string& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return true;
    const system_clock::time_point changed(seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec));
    // A time in the future is from another machine's clock.
    return start <= changed && changed <= now;
  });
}

}  // namespace cuferry::driver
