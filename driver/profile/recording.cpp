// Reads the log, and joins the two ends of each range.
#include "driver/profile/recording.hpp"

#include <cxxabi.h>

#include <fstream>
#include <memory>
#include <sstream>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

using profile::Kind;

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : name;
}

/// Nothing for the rest of a line that a full disk cut short.
std::optional<ProfileEvent> parse_event(const std::string& line) {
  ProfileEvent event;
  int version = 0;
  char kind = 0;
  std::istringstream fields(line);
  fields >> version >> kind >> event.process >> event.track >> event.begin >> event.end >> event.number;
  const std::size_t detail = line.find('\t'), name = line.rfind('\t');
  if (version != 0 && version != profile::log_version) {
    throw Error("The program records profiles in format " + std::to_string(version) +
                ", and this cuferry reads format " + std::to_string(profile::log_version) + "; build it again");
  }
  if (!fields || detail == name) return {};
  event.kind = static_cast<Kind>(kind);
  event.detail = line.substr(detail + 1, name - detail - 1);
  event.name = line.substr(name + 1);
  return event;
}

}  // namespace

Recording read_recording(const fs::path& log) {
  Recording recording;
  // Pushes nest by thread and domain; a start is known by its number.
  std::map<std::tuple<std::int64_t, bool, std::int64_t, std::string>, std::vector<std::size_t>> open;
  std::map<std::int64_t, std::int64_t> last_times;
  Variables kernel_names;
  std::ifstream input(log);
  for (std::string line; std::getline(input, line);) {
    std::optional<ProfileEvent> event = parse_event(line);
    if (!event) continue;
    last_times[event->process] = std::max(last_times[event->process], event->end);
    if (event->kind == Kind::kernel) {
      const auto [known, is_new] = kernel_names.try_emplace(event->name);
      if (is_new) known->second = demangled(event->name);
      event->name = known->second;
    }
    const bool nests = event->kind == Kind::push || event->kind == Kind::pop;
    const auto key =
        std::tuple(event->process, nests, nests ? event->track : event->number, nests ? event->detail : "");
    if (event->kind == Kind::push || event->kind == Kind::start) open[key].push_back(recording.size());
    if (event->kind != Kind::pop && event->kind != Kind::end) {
      recording.push_back(std::move(*event));
    } else if (const auto range = open.find(key); range != open.end()) {
      recording[range->second.back()].end = event->end;
      range->second.pop_back();
      if (range->second.empty()) open.erase(range);
    }
  }
  for (const auto& [key, ranges] : open) {
    for (const std::size_t index : ranges) recording[index].end = last_times[recording[index].process];
  }
  return recording;
}

}  // namespace cuferry::driver
