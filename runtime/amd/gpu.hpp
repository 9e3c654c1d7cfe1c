// One GPU: its memory, and the HIP objects that its contexts share because they are slow to make or to destroy.
#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "runtime/amd/hip.hpp"
#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

using GpuEvent = std::shared_ptr<ihipEvent_t>;

class Gpu {
 public:
  // They are never destroyed.
  static Gpu& at(int ordinal);
  explicit Gpu(int ordinal);

  int ordinal() const { return ordinal_; }
  const std::string& name() const { return name_; }
  const std::string& architecture() const { return architecture_; }  // "gfx90a"
  int attribute(hip::Attribute which) const;                         // 0 if this HIP does not know it

  // How many processors are sure to hold their share of a grid at once.
  int cooperative_processors() const;

  // Makes this the calling thread's device in HIP.
  const hip::Runtime& use() const;

  std::shared_ptr<void> allocate(std::size_t size, Residence residence);
  std::shared_ptr<void> allocate_coherent(std::size_t size);  // the host sees a running kernel's stores
  std::shared_ptr<void> borrow_staging(std::size_t size);     // pinned; null if too much is lent already

  // Runs what `submit` puts in a stream of the runtime's own, and waits for it.
  void run_now(const std::function<void(hip::Stream)>& submit);
  void copy_now(void* to, const void* from, std::size_t size);

  hip::Stream take_stream(bool urgent);
  void return_stream(hip::Stream stream, bool urgent);
  GpuEvent take_event(bool timed);

  // To free anything, HIP waits for all of the GPU's work. So that is put off until no queue has any.
  void when_idle(std::function<void(const hip::Runtime&)> release);
  void queue_started() { ++busy_queues_; }
  void queue_ended() { --busy_queues_; }
  bool is_idle() const { return busy_queues_ == 0; }
  void release_if_idle();

  // Queues that hold kernels with a barrier across the grid take turns. The lock guards the end of the last.
  std::unique_lock<std::mutex> take_turn() { return std::unique_lock(turn_mutex_); }
  GpuEvent last_turn;

 private:
  using Allocator = std::function<hip::Status(void**, std::size_t)>;
  std::shared_ptr<void> allocate(std::size_t size, const Allocator& allocator, const hip::Entry<void*>& free);
  void release_now();
  hip::Stream make_own_stream() const;

  template <class T>
  T take_spare(std::vector<T>& spares);

  int ordinal_;
  std::string name_, architecture_;
  std::atomic<int> busy_queues_{0};
  std::mutex turn_mutex_;

  std::mutex mutex_;
  std::vector<std::function<void(const hip::Runtime&)>> releases_;
  std::vector<hip::Stream> spare_streams_[2];
  std::vector<hip::Event> spare_events_[2];
  std::map<std::size_t, std::vector<std::shared_ptr<void>>> spare_staging_;
  std::size_t staging_bytes_ = 0;
  hip::Stream own_stream_ = nullptr;
};

// Both events are timed, and have been reached.
std::chrono::nanoseconds time_between(const GpuEvent& start, const GpuEvent& end);

}  // namespace cuferry::runtime
