// Every queue that has work gets a runner thread, so a kernel that polls for another queue's work cannot starve it.
//
// Waking a thread costs more than a small kernel, and two things avoid it. A thread that waits for work which nobody
// has started runs that work itself. And while the program is busy submitting, one idle runner looks for work on a
// timer, so that a submission need not wake anyone.
#include "runtime/cpu/queue.hpp"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <map>
#include <mutex>

#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;
using Position = std::uint64_t;  // counts a queue's items

constexpr Position everything = UINT64_MAX;
constexpr unsigned max_runners = 128;  // as many kernels as a GPU runs at once
constexpr std::size_t runner_stack_bytes = 16 << 20;
constexpr std::size_t helper_stack_bytes = 4 << 20;
constexpr auto watch_interval = 100us;
constexpr unsigned idle_watches = 20;
constexpr auto spin_before_sleep = 20us;

struct HostQueue;

struct HostMarker final : Marker {
  HostMarker(std::shared_ptr<HostQueue> queue, Position position) : queue(std::move(queue)), position(position) {}
  bool reached() const override;
  void hasten() const override;
  void wait() const override;
  std::chrono::nanoseconds since(const Marker& start) const override {
    return stamp - static_cast<const HostMarker&>(start).stamp;
  }

  std::shared_ptr<HostQueue> queue;
  Position position;
  Clock::time_point stamp;
};

struct Await {
  std::shared_ptr<const HostMarker> marker;
};
struct Stamp {
  std::shared_ptr<HostMarker> marker;
};
using Item = std::variant<Command, Await, Stamp>;

// The scheduler's mutex guards every member but the two counters.
struct HostQueue final : Queue, std::enable_shared_from_this<HostQueue> {
  enum class State { idle, ready, running, parked };

  void submit(Command command) override;
  void await(std::shared_ptr<const Marker> marker) override;
  std::shared_ptr<const Marker> mark(bool timed) override;
  std::size_t backlog() override { return submitted - completed; }

  bool starts_with_host_call() const {
    const auto* command = std::get_if<Command>(&items.front());
    return command && std::holds_alternative<HostCall>(*command);
  }

  std::function<void(Command&)> execute;
  bool urgent = false;
  std::deque<Item> items;
  std::atomic<Position> submitted{0}, completed{0};
  State state = State::idle;
  bool listed = false;                                         // in the scheduler's list, perhaps no longer ready
  std::multimap<Position, std::shared_ptr<HostQueue>> parked;  // queues that await this one
  Position awaited = everything;                               // the first position that a thread sleeps for
  std::condition_variable progress;
};

bool start_thread(pthread_t& thread, void* (*body)(void*), void* argument) {
  // The program's signals are for its own threads; those of a faulting kernel must arrive.
  sigset_t blocked, previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) sigdelset(&blocked, fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, runner_stack_bytes);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

// False on a small stack, and on a fiber's.
bool has_stack_for_kernels() {
  thread_local bool known = false;
  thread_local void* bottom = nullptr;
  thread_local std::size_t size = 0;
  pthread_attr_t attributes;
  if (!std::exchange(known, true) && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  const auto room =
      reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - reinterpret_cast<std::uintptr_t>(bottom);
  return room >= helper_stack_bytes && room < size;
}

class Scheduler {
 public:
  void push(HostQueue& queue, Item item) {
    const Lock lock(mutex_);
    queue.items.push_back(std::move(item));
    ++queue.submitted;
    if (auto* stamp = std::get_if<Stamp>(&queue.items.back())) stamp->marker->position = queue.submitted;
    if (queue.state == HostQueue::State::idle) make_ready(queue);
  }

  void hasten() {
    const Lock lock(mutex_);
    if (!ready_.empty()) summon_runner();
  }

  void wait(HostQueue& queue, Position position) {
    const bool may_help = has_stack_for_kernels();
    Lock lock(mutex_);
    while (queue.completed < position) {
      if (may_help && help(queue, position, lock)) continue;
      if (!ready_.empty()) summon_runner();
      lock.unlock();
      for (const auto end = Clock::now() + spin_before_sleep; queue.completed < position && Clock::now() < end;) {
      }
      lock.lock();
      if (queue.completed >= position) break;
      queue.awaited = std::min(queue.awaited, position);
      queue.progress.wait(lock);
    }
  }

 private:
  void make_ready(HostQueue& queue) {
    queue.state = HostQueue::State::ready;
    if (!std::exchange(queue.listed, true))
      ready_.insert(queue.urgent ? ready_.begin() : ready_.end(), queue.shared_from_this());
    watches_left_ = idle_watches;
    if (!watching_) summon_runner();
  }

  void summon_runner() {
    if (watching_) return watch_.notify_one();
    if (summoned_) return;
    pthread_t thread;
    if (sleepers_ > 0) {
      summoned_ = true;
      sleep_.notify_one();
    } else if (runners_ < max_runners && start_thread(thread, run, this)) {
      summoned_ = true;
      ++runners_;
      pthread_detach(thread);
    }
  }

  static void* run(void* scheduler) {
    pthread_setname_np(pthread_self(), "cuferry-stream");
    static_cast<Scheduler*>(scheduler)->serve();
  }

  [[noreturn]] void serve() {
    Lock lock(mutex_);
    summoned_ = false;
    for (;;) {
      if (!ready_.empty()) {
        const auto queue = std::move(ready_.front());
        ready_.pop_front();
        queue->listed = false;
        if (queue->state != HostQueue::State::ready) continue;
        if (!ready_.empty()) summon_runner();
        drive(*queue, everything, true, lock);
      } else if (!watching_ && watches_left_ > 0) {
        --watches_left_;
        watching_ = true;
        watch_.wait_for(lock, watch_interval);
        watching_ = false;
      } else {
        ++sleepers_;
        sleep_.wait(lock);
        --sleepers_;
        summoned_ = false;
      }
    }
  }

  // Runs only what the caller must wait for in any case, so helping cannot cause a deadlock.
  bool help(HostQueue& wanted, Position position, Lock& lock) {
    HostQueue* queue = &wanted;
    while (queue->state == HostQueue::State::parked) {
      const HostMarker& blocker = *std::get<Await>(queue->items.front()).marker;
      queue = blocker.queue.get();
      position = blocker.position;
    }
    // Programs expect their callbacks on another thread.
    const bool with_host_calls = runners_ == 0;
    if (queue->state != HostQueue::State::ready || (!with_host_calls && queue->starts_with_host_call())) return false;
    const auto held = queue->shared_from_this();
    drive(*held, position, with_host_calls, lock);
    return true;
  }

  void drive(HostQueue& queue, Position until, bool with_host_calls, Lock& lock) {
    queue.state = HostQueue::State::running;
    while (!queue.items.empty()) {
      if (queue.completed >= until || (!with_host_calls && queue.starts_with_host_call())) return make_ready(queue);
      if (const auto* await = std::get_if<Await>(&queue.items.front()); await && !await->marker->reached()) {
        queue.state = HostQueue::State::parked;
        await->marker->queue->parked.emplace(await->marker->position, queue.shared_from_this());
        return;
      }
      {
        Item item = std::move(queue.items.front());
        queue.items.pop_front();
        lock.unlock();
        if (auto* command = std::get_if<Command>(&item)) queue.execute(*command);
        if (auto* stamp = std::get_if<Stamp>(&item)) stamp->marker->stamp = Clock::now();
      }
      lock.lock();
      complete_one(queue);
    }
    queue.state = HostQueue::State::idle;
  }

  void complete_one(HostQueue& queue) {
    const Position position = ++queue.completed;
    while (!queue.parked.empty() && queue.parked.begin()->first <= position) {
      make_ready(*queue.parked.extract(queue.parked.begin()).mapped());
    }
    if (position >= queue.awaited) {
      queue.awaited = everything;
      queue.progress.notify_all();
    }
  }

  std::mutex mutex_;
  std::deque<std::shared_ptr<HostQueue>> ready_;
  std::condition_variable sleep_, watch_;
  unsigned runners_ = 0, sleepers_ = 0, watches_left_ = 0;
  bool watching_ = false;  // a runner is on the timer
  bool summoned_ = false;  // a runner is about to look at the list
};

bool HostMarker::reached() const { return queue->completed >= position; }

void HostMarker::hasten() const { immortal<Scheduler>().hasten(); }

void HostMarker::wait() const {
  if (!reached()) immortal<Scheduler>().wait(*queue, position);
}

void HostQueue::submit(Command command) { immortal<Scheduler>().push(*this, std::move(command)); }

void HostQueue::await(std::shared_ptr<const Marker> marker) {
  auto own = std::static_pointer_cast<const HostMarker>(std::move(marker));
  if (own->queue.get() != this && !own->reached()) immortal<Scheduler>().push(*this, Await{std::move(own)});
}

std::shared_ptr<const Marker> HostQueue::mark(bool timed) {
  auto marker = std::make_shared<HostMarker>(shared_from_this(), submitted);
  if (timed && marker->reached()) {
    marker->stamp = Clock::now();
  } else if (timed) {
    immortal<Scheduler>().push(*this, Stamp{marker});
  }
  return marker;
}

}  // namespace

std::shared_ptr<Queue> make_host_queue(std::function<void(Command&)> execute, bool urgent) {
  auto queue = std::make_shared<HostQueue>();
  queue->execute = std::move(execute);
  queue->urgent = urgent;
  return queue;
}

std::vector<std::function<void()>> run_on_new_threads(std::vector<std::function<void()>> jobs) {
  const auto body = [](void* job) -> void* {
    (*static_cast<std::function<void()>*>(job))();
    return nullptr;
  };
  std::vector<pthread_t> threads(jobs.size());
  std::size_t started = 0;
  while (started < jobs.size() && start_thread(threads[started], body, &jobs[started])) ++started;
  for (pthread_t thread : std::span(threads).first(started)) pthread_join(thread, nullptr);
  return {jobs.begin() + started, jobs.end()};
}

}  // namespace cuferry::runtime
