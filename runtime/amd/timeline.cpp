// HIP gives only the time between two events, as a float. So each is measured from an anchor that is kept recent.
#include "runtime/amd/timeline.hpp"

#include "runtime/platform/support.hpp"
#include "runtime/profile/device_work.hpp"
#include "runtime/profile/log.hpp"

namespace cuferry::runtime {
namespace {

constexpr std::int64_t anchor_life_nanoseconds = 1'000'000'000;

struct Anchors {
  std::mutex mutex;
  std::map<int, Anchor> by_ordinal;
};

}  // namespace

Anchor anchor_of(Gpu& gpu) {
  auto& anchors = immortal<Anchors>();
  const std::lock_guard lock(anchors.mutex);
  Anchor& anchor = anchors.by_ordinal[gpu.ordinal()];
  if (!anchor.event || (gpu.is_idle() && profile::now() - anchor.host_time > anchor_life_nanoseconds)) {
    const GpuEvent event = gpu.take_event(true);
    gpu.run_now([&](hip::Stream stream) { hip::runtime().record_event(event.get(), stream); });
    anchor = {event, profile::now()};
  }
  return anchor;
}

std::shared_ptr<void> log_when_released(Command command, std::int64_t track, Anchor anchor, GpuEvent start,
                                        GpuEvent end) {
  auto log = [command = std::move(command), track, anchor = std::move(anchor), start = std::move(start),
              end = std::move(end)](void*) {
    try {
      const std::int64_t begin = anchor.host_time + time_between(anchor.event, start).count();
      profile::record_command(command, track, begin, begin + time_between(start, end).count());
    } catch (const Error&) {
      complain("the profile lacks work that the GPU could not time");
    }
  };
  return {nullptr, std::move(log)};
}

}  // namespace cuferry::runtime
