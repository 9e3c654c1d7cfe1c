#include "driver/cache/observations.hpp"

namespace cuferry::driver {

Observations::Observations(std::string records) : records_(std::move(records)) {
  for (const std::string& record : split(records_, '\0')) {
    if (record[0] == 'F') files_.push_back(record.substr(1));
    if (record[0] == 'D') folders_.push_back(record.substr(1));
    if (record[0] == 'H') headers_.push_back(record.substr(1));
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
  for (const std::string& file : files_) state += file_stamp(file) + '\n';
  for (const fs::path folder : folders_) {
    if (!is_present(folder)) continue;
    for (const std::string& name : headers_) state += is_present(folder / name) ? '1' : '0';
    state += folder;
  }
  return state;
}

}  // namespace cuferry::driver
