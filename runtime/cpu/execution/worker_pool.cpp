// Workers look for jobs for a moment before they sleep, so that a run of short kernels makes no system calls.
#include "runtime/cpu/execution/worker_pool.hpp"

#include <immintrin.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/cpu/execution/execution.hpp"

namespace cuferry::cpu {
namespace {

constexpr std::chrono::microseconds patience{50};
constexpr std::size_t worker_stack_bytes = 64 << 20;

template <class Condition>
bool spin_until(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    _mm_pause();
  }
  return true;
}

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

  void run(unsigned helpers, const std::function<void()>& work) {
    Job job{work, helpers};
    {
      const std::lock_guard lock(mutex_);
      open_.push_back(&job);
      any_open_ = true;
    }
    offered_.notify_all();
    work();
    {
      const std::lock_guard lock(mutex_);
      close(job);
    }
    const auto alone = [&] { return job.inside == 0; };
    if (spin_until(alone)) return;
    std::unique_lock lock(mutex_);
    left_.wait(lock, alone);
  }

 private:
  struct Job {
    const std::function<void()>& work;
    unsigned vacancies;
    std::atomic<unsigned> inside = 0;
  };

  static void* start(void* pool) { static_cast<Pool*>(pool)->serve(); }

  [[noreturn]] void serve() {
    const auto offered = [&] { return any_open_.load(); };
    for (;;) {
      const bool seen = spin_until(offered);
      std::unique_lock lock(mutex_);
      if (seen && !offered()) continue;
      offered_.wait(lock, offered);
      Job& job = *open_.front();
      ++job.inside;
      if (--job.vacancies == 0) close(job);
      lock.unlock();
      job.work();
      lock.lock();
      close(job);
      --job.inside;
      left_.notify_all();
    }
  }

  void close(Job& job) {
    std::erase(open_, &job);
    any_open_ = !open_.empty();
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable left_;
  std::vector<Job*> open_;
  std::atomic<bool> any_open_ = false;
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

void run_with_helpers(unsigned helpers, const std::function<void()>& work) {
  if (helpers == 0) return work();
  // Never destroyed: static destructors may still launch kernels.
  static Pool& pool = *new Pool;
  pool.run(helpers, work);
}

}  // namespace cuferry::cpu
