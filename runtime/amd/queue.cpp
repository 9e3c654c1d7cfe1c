// Commands go straight to HIP, on the caller's thread. An event costs the GPU time, so one is recorded only for a
// marker, and a queue learns how far it has come by asking those. Waits poll, so that they can print what kernels
// print, and end when one fails.
#include "runtime/amd/queue.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <thread>

#include "runtime/amd/deferring_queue.hpp"
#include "runtime/amd/image.hpp"
#include "runtime/amd/timeline.hpp"
#include "runtime/amd/transfers.hpp"
#include "runtime/platform/support.hpp"
#include "runtime/profile/device_work.hpp"
#include "runtime/profile/log.hpp"

namespace cuferry::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Position = std::uint64_t;  // counts what has been put in the stream

// A wait overshoots by about a hundredth of its length at most.
constexpr auto spin_before_sleep = 5ms;
constexpr int sleeps_in_time_waited = 128;
constexpr Clock::duration longest_sleep = 1ms;

class GpuQueue;

struct GpuMarker final : Marker {
  GpuMarker(std::shared_ptr<GpuQueue> queue, Position position, GpuEvent event)
      : queue(std::move(queue)), position(position), event(std::move(event)) {}
  bool reached() const override;
  void hasten() const override {}
  void wait() const override;
  std::chrono::nanoseconds since(const Marker& start) const override {
    const auto* other = static_cast<const GpuMarker*>(direct_marker(start));
    return time_between(other ? other->event : event, event);
  }

  std::shared_ptr<GpuQueue> queue;
  Position position;
  GpuEvent event;  // null if it was reached from the start
};

struct Callback {
  static void run(hip::Stream, hip::Status, void* data) {
    const auto& callback = *static_cast<const Callback*>(data);
    callback.session->notice_fault();
    callback.session->flush_output();
    callback.host.call(callback.session->fault);
  }

  std::shared_ptr<GpuSession> session;
  HostCall host;
};

class GpuQueue final : public Queue, public std::enable_shared_from_this<GpuQueue> {
 public:
  GpuQueue(std::shared_ptr<GpuSession> session, bool urgent)
      : session_(std::move(session)), gpu_(session_->gpu()), urgent_(urgent) {}

  ~GpuQueue() override {
    if (busy_) {
      // The GPU may still use these.
      // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): ending the process is safer than freeing them.
      [[maybe_unused]] const auto* kept = new auto(std::move(held_));
    } else if (stream_) {
      gpu_.return_stream(stream_, urgent_);
    }
  }

  void submit(Command command) override {
    if (auto* release = std::get_if<Release>(&command)) {
      hold(std::move(release->resource));
      record(false);
    } else if (auto* host = std::get_if<HostCall>(&command)) {
      // It is destroyed on one of the program's threads, as HIP's must not call HIP.
      auto callback = std::make_shared<Callback>(Callback{session_, std::move(*host)});
      put([&](hip::Stream stream) { hip::runtime().add_callback(stream, Callback::run, callback.get(), 0); });
      hold(std::move(callback));
    } else {
      if (auto* copy = std::get_if<Copy>(&command); copy && copy->pageable) prepare_pageable(*copy);
      if (session_->fault == cudaSuccess) profile::is_on() ? run_profiled(command) : run(command);
    }
  }

  void lend(const std::function<void(void*)>& submit) override {
    // Libraries would take the "not ready" of our polling for an error of their own.
    hip::runtime().take_last_error.attempt();
    put(submit);
  }

  void await(std::shared_ptr<const Marker> marker) override {
    const auto& other = static_cast<const GpuMarker&>(*marker);
    if (other.queue.get() == this || other.reached()) return;
    if (const std::lock_guard lock(mutex_); std::exchange(last_awaited_, other.event) == other.event) return;
    put([&](hip::Stream stream) { hip::runtime().await_event(stream, other.event.get(), 0); });
  }

  std::shared_ptr<const Marker> mark(bool timed) override {
    auto [position, event] = record(timed);
    return std::make_shared<GpuMarker>(shared_from_this(), position, std::move(event));
  }

  std::size_t backlog() override {
    if (submitted_ != completed_) advance();
    const Position completed = completed_;
    return submitted_ - completed;
  }

  bool has_reached(Position position) {
    if (completed_ < position) advance();
    return completed_ >= position;
  }

  void wait(Position position) {
    for (const auto start = Clock::now(); !has_reached(position);) {
      session_->flush_output();
      const auto waited = Clock::now() - start;
      if (waited < spin_before_sleep)
        std::this_thread::yield();
      else
        std::this_thread::sleep_for(std::min(waited / sleeps_in_time_waited, longest_sleep));
    }
  }

  void finish() { wait(record(false).position); }

 private:
  struct Milestone {
    Position position;
    GpuEvent event;
  };
  struct Held {
    Position until;
    std::shared_ptr<void> resource;
  };

  // These two need the lock.
  hip::Stream own_stream() {
    gpu_.use();
    if (!stream_) stream_ = gpu_.take_stream(urgent_);
    return stream_;
  }
  void count_one() {
    if (!std::exchange(busy_, true)) gpu_.queue_started();
    ++submitted_;
  }

  // HIP may block in `work`, so that runs without the lock.
  template <class Work>
  void put(const Work& work) {
    std::unique_lock lock(mutex_);
    const hip::Stream stream = own_stream();
    lock.unlock();
    work(stream);
    lock.lock();
    count_one();
  }

  void hold(std::shared_ptr<void> resource) {
    const std::lock_guard lock(mutex_);
    if (busy_) held_.push_back({submitted_, std::move(resource)});
  }

  Milestone record(bool timed) {
    if (!timed && session_->is_abandoned()) return {submitted_, nullptr};
    const std::lock_guard lock(mutex_);
    if (!timed && !busy_) return {submitted_, nullptr};
    if (!timed && !milestones_.empty() && milestones_.back().position == submitted_) return milestones_.back();
    GpuEvent event = gpu_.take_event(timed);
    hip::runtime().record_event(event.get(), own_stream());
    if (timed) count_one();
    return milestones_.emplace_back(Milestone{submitted_, std::move(event)});
  }

  void advance() {
    std::vector<std::shared_ptr<void>> released;
    std::unique_lock lock(mutex_);
    Position reached = 0;
    while (!milestones_.empty() && !hip::is_unloading()) {
      const hip::Status status = hip::runtime().query_event.attempt(milestones_.front().event.get());
      if (status == cudaErrorNotReady) break;
      if (status != cudaSuccess)
        session_->record_fault(hip::code_of(status), "the GPU's work failed with " + hip::name_of(status));
      reached = milestones_.front().position;
      milestones_.pop_front();
    }
    // Whoever sees the work end must see its fault.
    session_->notice_fault();
    completed_ = session_->is_abandoned() ? submitted_.load() : std::max(reached, completed_.load());
    if (!reached) return;
    for (; !held_.empty() && held_.front().until <= reached; held_.pop_front())
      released.push_back(std::move(held_.front().resource));
    if (reached == submitted_ && std::exchange(busy_, false)) gpu_.queue_ended();
    lock.unlock();
    released.clear();
    gpu_.release_if_idle();
  }

  // For pageable memory HIP waits for the stream. A snapshot avoids that by moving to pinned memory. Otherwise the
  // wait is ours, if kernels may print or fail meanwhile.
  void prepare_pageable(Copy& copy) {
    if (auto pinned = copy.staging ? gpu_.borrow_staging(copy.extent.width) : nullptr) {
      copy.from.address = static_cast<char*>(std::memcpy(pinned.get(), copy.from.address, copy.extent.width));
      copy.staging = std::move(pinned);
    } else if (session_->has_mailbox()) {
      finish();
    }
  }

  void run(const Command& command) {
    put([&](hip::Stream stream) {
      std::visit(Overloaded{[&](const Launch& launch) { launch_on_gpu(launch, *session_, stream); },
                            [&](const Copy& copy) { start_copy(copy, stream); },
                            [&](const Fill& fill) { start_fill(fill, stream); },
                            [&](const Prefetch& hint) {
                              hip::runtime().prefetch.attempt(hint.address, hint.size, hint.ordinal, stream);
                            },
                            [&](const WaitValue& wait) {
                              if (wait.bytes == 4)
                                hip::runtime().await_32(stream, wait.address, wait.value, wait.condition, UINT32_MAX);
                              if (wait.bytes == 8)
                                hip::runtime().await_64(stream, wait.address, wait.value, wait.condition, UINT64_MAX);
                            },
                            [&](const WriteValue& write) {
                              if (write.bytes == 4) hip::runtime().write_32(stream, write.address, write.value, 0);
                              if (write.bytes == 8) hip::runtime().write_64(stream, write.address, write.value, 0);
                            },
                            [](const auto&) {}},
                 command);
    });
    if (const auto* copy = std::get_if<Copy>(&command); copy && copy->staging) hold(copy->staging);
  }

  void run_profiled(const Command& command) {
    std::call_once(profile_begun_, [&] {
      track_ = profile::next_stream();
      hip::before_unloading(weak_from_this(), [this] { finish(); });
    });
    const Anchor anchor = anchor_of(gpu_);
    const GpuEvent start = record(true).event;
    run(command);
    hold(log_when_released(command, track_, anchor, start, record(true).event));
  }

  const std::shared_ptr<GpuSession> session_;
  Gpu& gpu_;
  const bool urgent_;
  std::atomic<Position> submitted_{0}, completed_{0};
  std::once_flag profile_begun_;
  std::int64_t track_ = 0;

  std::mutex mutex_;
  hip::Stream stream_ = nullptr;
  bool busy_ = false;  // unlike the counters, true also of work that has been abandoned
  std::deque<Milestone> milestones_;
  std::deque<Held> held_;
  GpuEvent last_awaited_;
};

bool GpuMarker::reached() const { return queue->has_reached(position); }

void GpuMarker::wait() const { queue->wait(position); }

}  // namespace

std::shared_ptr<Queue> make_gpu_queue(std::shared_ptr<GpuSession> session, bool urgent) {
  return std::make_shared<GpuQueue>(std::move(session), urgent);
}

}  // namespace cuferry::runtime
