// Streams write and await the page's words themselves, so no thread of the host waits for another process.
#include "runtime/api/shared_events.hpp"

#include <cstring>

#include "runtime/api/event.hpp"

namespace cuferry::runtime {
namespace {

// Records in different streams are reached in any order, so each has a word of its own for a long time.
struct EventPage {
  static constexpr std::uint32_t slots = 512;

  std::uint32_t& slot_of(std::uint32_t record) { return reached[record % slots]; }

  std::uint32_t records;
  std::uint32_t reached[slots];
};

EventPage& page_at(const std::shared_ptr<void>& page) { return *static_cast<EventPage*>(page.get()); }

struct SharedRecord final : Marker {
  bool reached() const override {
    return static_cast<std::int32_t>(std::atomic_ref(page_at(page).slot_of(number)).load() - number) >= 0;
  }
  void hasten() const override {}
  void wait() const override {
    poll_until([&] { return reached() || !session || session->fault != cudaSuccess; });
  }
  std::chrono::nanoseconds since(const Marker&) const override { fail(Event::bad_handle); }

  std::shared_ptr<void> page;
  std::uint32_t number = 0;
  std::shared_ptr<const Session> session;
};

}  // namespace

SharedEvent::SharedEvent(std::shared_ptr<MemoryFile> file, int ordinal)
    : file_(std::move(file)),
      page_(file_->map(0, sizeof(EventPage))),
      on_device_(platform().pin(page_.get(), sizeof(EventPage), ordinal)) {}

void SharedEvent::record(Stream& stream) {
  Queue& queue = ordered_queue(stream);
  const std::uint32_t number = ++std::atomic_ref(page_at(page_).records);
  queue.submit(WriteValue{&page_at(on_device_).slot_of(number), number});
  queue.submit(Release{shared_from_this()});
}

void SharedEvent::await(Stream& stream) {
  const std::uint32_t number = std::atomic_ref(page_at(page_).records);
  submit(stream, WaitValue{&page_at(on_device_).slot_of(number), number});
  submit(stream, Release{shared_from_this()});
}

std::shared_ptr<const Marker> SharedEvent::latest(std::shared_ptr<const Session> session) const {
  const auto record = std::make_shared<SharedRecord>();
  record->page = page_;
  record->number = std::atomic_ref(page_at(page_).records);
  record->session = std::move(session);
  return record->number ? record : nullptr;
}

void api::cudaIpcGetEventHandle(cudaIpcEventHandle_t* shared, cudaEvent_t handle) {
  const auto event = find<Event>(handle);
  require(shared != nullptr);
  require(event->flags & cudaEventInterprocess, Event::bad_handle);
  if (!event->shared) {
    const auto made =
        std::make_shared<SharedEvent>(std::make_shared<MemoryFile>(sizeof(EventPage)), event->context->ordinal);
    if (event->marker && !event->marker->reached()) {
      const auto follower = make_stream(*event->context, cudaStreamNonBlocking, 0);
      await(*follower, event->marker);
      made->record(*follower);
    }
    event->shared = made;
  }
  const MemoryFile::Name name = event->shared->name();
  *shared = {};
  std::memcpy(shared, &name, sizeof name);
}

void api::cudaIpcOpenEventHandle(cudaEvent_t* handle, cudaIpcEventHandle_t shared) {
  MemoryFile::Name name{};
  std::memcpy(&name, &shared, sizeof name);
  const int ordinal = healthy_context().ordinal;
  auto file = std::make_shared<MemoryFile>(name);
  require(file->size() == sizeof(EventPage));
  auto opened = std::make_shared<SharedEvent>(std::move(file), ordinal);
  api::cudaEventCreateWithFlags(handle, cudaEventInterprocess | cudaEventDisableTiming);
  find<Event>(*handle)->shared = std::move(opened);
}

}  // namespace cuferry::runtime
