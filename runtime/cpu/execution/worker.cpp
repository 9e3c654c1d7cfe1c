// A worker runs one block at a time. Only while its blocks wait for others does it take on more, and go round them.
#include "runtime/cpu/execution/worker.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/cpu/execution/contest.hpp"
#include "runtime/cpu/execution/fault_guard.hpp"
#include "runtime/cpu/execution/processor.hpp"
#include "runtime/cpu/execution/resident_block.hpp"

namespace cuferry::cpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// As many as a large GPU keeps live, since programs that build their own grid barrier count on that.
constexpr std::size_t most_resident_blocks = 4096;

// The block that this thread last used. It is not a thread_local object, which would be destroyed before the static
// destructors that may still launch kernels.
pthread_key_t spare_block_key() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* block) { delete static_cast<ResidentBlock*>(block); });
    return created;
  }();
  return key;
}

std::unique_ptr<ResidentBlock> take_spare_block() {
  std::unique_ptr<ResidentBlock> block(static_cast<ResidentBlock*>(pthread_getspecific(spare_block_key())));
  pthread_setspecific(spare_block_key(), nullptr);
  return block ? std::move(block) : std::make_unique<ResidentBlock>();
}

class Worker {
 public:
  explicit Worker(Grid& grid)
      : grid_(grid), number_(grid.workers_started++), contest_(*grid.launch.kernel, grid.variant) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    if (!blocks_.empty() && !pthread_getspecific(spare_block_key())) {
      pthread_setspecific(spare_block_key(), blocks_.front().release());
    }
  }

  void run(unsigned first_share) {
    if (grid_.variant.polls) return run_waiting_blocks();
    for (std::size_t i = 0; i < grid_.shares.size(); ++i)
      run_share(grid_.shares[(first_share + i) % grid_.shares.size()]);
    if (running_) running_->publish_sums();
  }

  void report(Fault fault) {
    const std::lock_guard lock(grid_.mutex);
    if (grid_.failed.exchange(true)) return;
    grid_.fault = fault;
    if (running_) grid_.fault_place = running_->name(grid_.launch.merged);
    if (fault == Fault::deadlock) grid_.fault_place += ": " + running_->describe_waits();
  }

 private:
  struct Resident {
    ResidentBlock* block;
    std::optional<std::uint64_t> barrier;  // the grid barrier that it waits at
  };

  ResidentBlock& idle_block() {
    if (!idle_.empty()) {
      ResidentBlock& block = *idle_.back();
      idle_.pop_back();
      return block;
    }
    blocks_.push_back(take_spare_block());
    blocks_.back()->prepare(grid_.launch, grid_.variant, number_);
    return *blocks_.back();
  }

  bool change_variant(const Variant& variant) {
    if (std::exchange(variant_, &variant) == &variant) return false;
    running_->publish_sums();
    running_->prepare(grid_.launch, variant, number_);
    return true;
  }

  // Takes blocks in runs that grow while they are quick, so that memory is read in long streams and the counter is
  // seldom touched, and that shrink towards the end of the share.
  void run_share(Share& share) {
    constexpr auto long_enough = 100us;
    if (share.next >= share.end) return;
    if (!running_) running_ = &idle_block();
    Clock::time_point started = Clock::now();
    for (std::uint64_t wanted = 1; !grid_.failed;) {
      const std::uint64_t first = share.next.fetch_add(wanted);
      if (first >= share.end) return;
      const std::uint64_t end = std::min(first + wanted, share.end);
      if (change_variant(contest_.next())) started = Clock::now();
      const bool in_iterations = running_->run_blocks(first, end - first);
      if (end == share.end) return;
      const Clock::time_point now = Clock::now();
      contest_.record(now - started, end - first, share.end - end);
      wanted = now - started < long_enough ? 2 * wanted : wanted - wanted / 4;
      wanted = std::min(wanted, 1 + (share.end - end) / 3);
      // An iteration streams through memory only for as long as the run of blocks lasts.
      constexpr std::uint64_t long_stream = 32;
      if (in_iterations) wanted = std::max(wanted, long_stream);
      started = now;
    }
  }

  bool admit() {
    if (grid_.next_block >= grid_.block_count) return false;
    const std::uint64_t index = grid_.next_block++;
    if (index >= grid_.block_count) return false;
    residents_.push_back({&idle_block(), std::nullopt});
    residents_.back().block->start(index);
    stalled_since_.reset();
    return true;
  }

  // Returns the number of the barrier at which the block now waits.
  std::uint64_t count_at_grid_barrier(std::uint64_t& counter) {
    const std::lock_guard lock(grid_.mutex);
    const std::uint64_t barrier = grid_.barriers_passed;
    ++counter;
    if (grid_.blocks_at_barrier + grid_.blocks_finished == grid_.block_count) {
      grid_.blocks_at_barrier = 0;
      ++grid_.barriers_passed;
    }
    return barrier;
  }

  Progress run_time_slice(Resident& resident) {
    if (resident.barrier) {
      if (*resident.barrier == grid_.barriers_passed) return Progress::at_grid_barrier;
      resident.barrier.reset();
      resident.block->leave_grid_barrier();
      stalled_since_.reset();
    }
    running_ = resident.block;
    const Progress progress = resident.block->advance();
    if (progress == Progress::at_grid_barrier) resident.barrier = count_at_grid_barrier(grid_.blocks_at_barrier);
    if (progress == Progress::finished) {
      if (grid_.launch.cooperative) count_at_grid_barrier(grid_.blocks_finished);
      idle_.push_back(resident.block);
      resident.block = nullptr;
      stalled_since_.reset();
    }
    return progress;
  }

  // No resident block has finished lately: what they wait for may be a block that has not started.
  void relieve_stall(bool perhaps_at_work) {
    const std::size_t fair_share = (grid_.block_count + worker_count() - 1) / worker_count();
    if (grid_.launch.cooperative && residents_.size() < fair_share && admit()) return;
    const Clock::time_point now = Clock::now();
    if (!stalled_since_) stalled_since_ = next_yield_ = now;
    const Clock::duration stalled = now - *stalled_since_;
    const Clock::duration patience = perhaps_at_work ? 20ms : grid_.launch.cooperative ? 5ms : 500us;
    const std::size_t room = std::max<std::size_t>(most_resident_blocks / worker_count(), resident_blocks_per_worker);
    if (stalled > patience) {
      const std::size_t goal = residents_.size() + 1 + residents_.size() / 4;
      const std::size_t limit = grid_.launch.cooperative ? goal : std::min(goal, room);
      while (residents_.size() < limit && admit()) {
      }
    }
    // Threads that hand work to each other within a block also look stalled, and on a busy machine every yield costs
    // them a time slice. So yields grow rarer as the stall lasts.
    if (perhaps_at_work || stalled < 20us || now < next_yield_) return;
    std::this_thread::yield();
    next_yield_ = Clock::now() + std::min<Clock::duration>(stalled, 2ms);
  }

  void run_waiting_blocks() {
    while (!grid_.failed && (!residents_.empty() || admit())) {
      const std::size_t before = residents_.size();
      bool perhaps_at_work = false;
      for (Resident& resident : residents_) perhaps_at_work |= run_time_slice(resident) == Progress::yielded;
      std::erase_if(residents_, [](const Resident& resident) { return !resident.block; });
      if (residents_.size() == before) relieve_stall(perhaps_at_work);
    }
  }

  Grid& grid_;
  const unsigned number_;
  Contest contest_;
  const Variant* variant_ = &grid_.variant;  // for which the running block is prepared
  std::vector<std::unique_ptr<ResidentBlock>> blocks_;
  std::vector<ResidentBlock*> idle_;
  std::vector<Resident> residents_;
  ResidentBlock* running_ = nullptr;
  std::optional<Clock::time_point> stalled_since_;
  Clock::time_point next_yield_;
};

}  // namespace

void Grid::share_out(unsigned workers) {
  shares = std::vector<Share>(workers);
  std::uint64_t end = 0;
  for (Share& share : shares) {
    share.next = end;
    share.end = end += (block_count - end) / workers--;
  }
}

void work_on(Grid& grid, unsigned number) {
  if (grid.next_block >= grid.block_count) return;
  const Kernel& kernel = *grid.launch.kernel;
  // The host's rounding mode, exceptions and -ffast-math must not reach device code.
  const std::uint64_t host_modes = enter_device_modes(kernel.flush_denormals);
  Worker worker(grid);
  // The sanitizer's own handler names the line.
  const Fault fault = run_guarded(!kernel.module->sanitized, [&] { worker.run(number); });
  restore_modes(host_modes);
  if (fault != Fault::none) worker.report(fault);
}

}  // namespace cuferry::cpu
