// Workers look for jobs for a moment before they sleep, so that a run of short kernels makes no system calls.
#include "runtime/cpu/execution/worker_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "runtime/cpu/execution/execution.hpp"
#include "runtime/cpu/execution/processor.hpp"

namespace cuferry::cpu {
namespace {

constexpr std::size_t worker_stack_bytes = 64 << 20;

// Longer than most waits for a grid's last block, or for a small kernel between two large ones. After the first few
// microseconds, any thread that has work may have the core.
template <class Condition>
bool spin_until(Condition condition) {
  using namespace std::chrono_literals;
  if (condition()) return true;
  const auto start = std::chrono::steady_clock::now();
  while (!condition()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > 400us) return false;
    waited > 30us ? std::this_thread::yield() : relax();
  }
  return true;
}

// A wait that takes a lock, and makes the other side take one, only once it has spun in vain.
class Signal {
 public:
  template <class Condition>
  void wait(Condition condition) {
    if (spin_until(condition)) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    if (!condition()) changed_.wait(lock);
    --sleepers_;
  }

  void notify() {
    if (sleepers_ == 0) return;
    // A sleeper that has been counted is waiting by the time that the lock is free.
    {
      const std::lock_guard lock(mutex_);
    }
    changed_.notify_all();
  }

 private:
  alignas(64) std::atomic<unsigned> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

class Pool {
 public:
  Pool() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, worker_stack_bytes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (unsigned i = 1; i < worker_count(); ++i) {
      pthread_t thread{};
      // A grid needs no helper to finish, so a worker that cannot start only costs time.
      if (pthread_create(&thread, &attributes, &Pool::start, this) == 0) pthread_setname_np(thread, "cuferry-worker");
    }
    pthread_attr_destroy(&attributes);
  }

  void run(unsigned helpers, const Work& work) {
    auto* const job = std::ranges::find_if(jobs_, [](Job& each) { return !each.taken.exchange(true); });
    if (job == jobs_.end()) return work(0);
    job->work = &work;
    job->vacancies = static_cast<int>(helpers);
    open_ |= bit_of(*job);
    offered_.notify();
    work(0);
    close(*job);
    const auto alone = [&] { return job->inside == 0; };
    while (!alone()) left_.wait(alone);
    job->taken = false;
  }

 private:
  // Records outlive their jobs, so a worker may look at one without a lock. It is counted before it takes a vacancy.
  struct alignas(64) Job {
    std::atomic<bool> taken = false;
    std::atomic<int> vacancies = 0;
    std::atomic<unsigned> inside = 0;
    const Work* work = nullptr;
  };

  static void* start(void* pool) { static_cast<Pool*>(pool)->serve(); }

  [[noreturn]] void serve() {
    const unsigned number = ++started_;
    for (;;) {
      offered_.wait([&] { return open_ != 0; });
      if (const std::uint64_t open = open_) help(jobs_[std::countr_zero(open)], number);
    }
  }

  void help(Job& job, unsigned number) {
    ++job.inside;
    int vacancies = job.vacancies;
    while (vacancies > 0 && !job.vacancies.compare_exchange_weak(vacancies, vacancies - 1)) {
    }
    if (vacancies > 0) {
      if (vacancies == 1) close(job);
      (*job.work)(number);
      close(job);
    }
    if (--job.inside == 0) left_.notify();
  }

  std::uint64_t bit_of(const Job& job) const { return std::uint64_t{1} << (&job - jobs_.data()); }

  void close(Job& job) {
    if (job.vacancies > 0) job.vacancies = 0;
    if (open_ & bit_of(job)) open_ &= ~bit_of(job);
  }

  std::array<Job, 64> jobs_;
  std::atomic<std::uint64_t> open_ = 0;  // a bit for each job that wants helpers
  std::atomic<unsigned> started_ = 0;
  Signal offered_;
  Signal left_;
};

unsigned count_workers() {
  constexpr long most = 1024;
  const char* setting = std::getenv("CUFERRY_CPU_WORKERS");
  const long wanted = setting ? std::strtol(setting, nullptr, 10) : 0;
  if (wanted > 0) return std::min(wanted, most);
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

unsigned worker_count() {
  static const unsigned count = count_workers();
  return count;
}

void run_with_helpers(unsigned helpers, const Work& work) {
  if (helpers == 0) return work(0);
  // Never destroyed: static destructors may still launch kernels.
  static Pool& pool = *new Pool;
  pool.run(helpers, work);
}

}  // namespace cuferry::cpu
