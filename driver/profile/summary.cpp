// The tables that `cuferry profile` prints.
#include <array>

#include "driver/profile/recording.hpp"

namespace cuferry::driver {
namespace {

using profile::Kind;

struct Row {
  std::string name;
  long long calls = 0;
  double total = 0, least = std::numeric_limits<double>::max(), most = 0, bytes = 0;
};

std::vector<Row> rows_of(const Recording& recording, std::initializer_list<Kind> kinds) {
  std::map<std::string, Row> by_name;
  for (const ProfileEvent& event : recording) {
    if (!contains(kinds, event.kind)) continue;
    const bool has_domain = !event.is_device_work() && !event.detail.empty();
    Row& row = by_name[has_domain ? event.detail + ":" + event.name : event.name];
    const auto time = static_cast<double>(event.end - event.begin);
    ++row.calls;
    row.total += time;
    row.least = std::min(row.least, time);
    row.most = std::max(row.most, time);
    if (event.is_device_work()) row.bytes += static_cast<double>(event.number);
  }
  std::vector<Row> rows;
  for (auto& [name, row] : by_name) rows.emplace_back(std::move(row)).name = name;
  std::ranges::sort(rows, std::greater(), &Row::total);
  return rows;
}

std::string table(const std::string& title, const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::string text = "   Calls    Total ms   Share      Mean us     Least us      Most us  " + title + "\n";
  double total = 0;
  for (const Row& row : rows) total += row.total;
  for (const Row& row : rows) {
    std::array<char, 160> figures;
    std::snprintf(figures.data(), figures.size(), "%8lld %11.3f %6.1f%% %12.1f %12.1f %12.1f  ", row.calls,
                  row.total / 1e6, 100 * row.total / std::max(total, 1.0),
                  row.total / 1e3 / static_cast<double>(row.calls), row.least / 1e3, row.most / 1e3);
    text += figures.data() + row.name;
    std::snprintf(figures.data(), figures.size(), " (%.0f bytes, %.2f GB/s)", row.bytes,
                  row.bytes / std::max(row.total, 1.0));
    text += std::string(row.bytes > 0 ? figures.data() : "") + "\n";
  }
  return text + "\n";
}

}  // namespace

std::string summarise(const Recording& recording) {
  return table("Kernel", rows_of(recording, {Kind::kernel})) +
         table("Copy or fill", rows_of(recording, {Kind::copy, Kind::fill})) +
         table("NVTX range", rows_of(recording, {Kind::push, Kind::start}));
}

}  // namespace cuferry::driver
