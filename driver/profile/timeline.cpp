// Each process has a track for each stream, and one for each thread that used NVTX.
#include <nlohmann/json.hpp>
#include <set>

#include "driver/profile/recording.hpp"

namespace cuferry::driver {
namespace {

using nlohmann::json;
using profile::Kind;

/// The format has only threads, so streams get numbers above Linux's highest thread id.
constexpr std::int64_t first_stream_track = 1 << 23;

class Timeline {
 public:
  Timeline(std::ostream& output, std::int64_t origin) : output_(output), origin_(origin) {}

  void add(const ProfileEvent& event) {
    if (event.is_device_work()) return add_device_work(event);
    json entry = common(event, event.track, "nvtx");
    if (!event.detail.empty()) entry["args"] = {{"domain", event.detail}};
    if (event.kind == Kind::push) {
      entry.update({{"ph", "X"}, {"dur", microseconds(event.end - event.begin)}});
      write(entry);
    } else if (event.kind == Kind::start) {
      // These need not nest, which the slices of one track must.
      entry.update({{"ph", "b"}, {"id", ++ranges_}});
      write(entry);
      entry.update({{"ph", "e"}, {"ts", microseconds(event.end - origin_)}});
      write(entry);
    } else if (event.kind == Kind::mark) {
      entry.update({{"ph", "i"}, {"s", "t"}});
      write(entry);
    } else {
      name(event.kind == Kind::thread_name ? "thread_name" : "process_name", event.process, event.track, event.name);
    }
  }

 private:
  static double microseconds(std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e3; }

  json common(const ProfileEvent& event, std::int64_t track, const char* category) const {
    return {{"name", event.name},
            {"cat", category},
            {"pid", event.process},
            {"tid", track},
            {"ts", microseconds(event.begin - origin_)}};
  }

  void add_device_work(const ProfileEvent& event) {
    const std::int64_t track = first_stream_track + event.track;
    if (streams_.emplace(event.process, track).second)
      name("thread_name", event.process, track, "stream " + std::to_string(event.track));
    const bool is_kernel = event.kind == Kind::kernel;
    json entry = common(event, track, is_kernel ? "kernel" : event.kind == Kind::copy ? "memcpy" : "memset");
    entry.update({{"ph", "X"}, {"dur", microseconds(event.end - event.begin)}});
    entry["args"] = is_kernel ? json{{"launch", event.detail}} : json{{"bytes", event.number}};
    write(entry);
  }

  void name(const char* what, std::int64_t process, std::int64_t track, const std::string& text) {
    write({{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", track}, {"args", {{"name", text}}}});
  }

  void write(const json& entry) {
    output_ << std::exchange(separator_, ",\n") << entry.dump(-1, ' ', false, json::error_handler_t::replace);
  }

  std::ostream& output_;
  std::int64_t origin_;
  const char* separator_ = "\n";
  std::int64_t ranges_ = 0;
  std::set<std::pair<std::int64_t, std::int64_t>> streams_;
};

}  // namespace

void write_timeline(const Recording& recording, std::ostream& output) {
  output << R"({"version": 1, "displayTimeUnit": "ms", "traceEvents": [)";
  Timeline timeline(output,
                    recording.empty() ? 0 : std::ranges::min_element(recording, {}, &ProfileEvent::begin)->begin);
  for (const ProfileEvent& event : recording) timeline.add(event);
  output << "\n]}\n";
}

}  // namespace cuferry::driver
