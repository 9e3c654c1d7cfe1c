// Carries out commands on the calling thread.
#include "runtime/cpu/session.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/cpu/execution/execution.hpp"
#include "runtime/cpu/grid.hpp"
#include "runtime/cpu/memory.hpp"
#include "runtime/cpu/queue.hpp"
#include "runtime/cpu/shared_pages.hpp"
#include "runtime/platform/support.hpp"
#include "runtime/profile/device_work.hpp"

namespace cuferry::runtime {
namespace {

char* row_at(const Place& place, std::size_t y, std::size_t z) {
  return place.address + y * place.row_pitch + z * place.slice_pitch;
}

// One core does not fill the memory's bandwidth, and takes the page faults of a fresh block one at a time.
template <class Work>
void in_pieces(std::size_t bytes, Work work) {
  constexpr std::size_t least_piece = 4 << 20, most_pieces = 16;
  if (bytes < 2 * least_piece || cpu::worker_count() == 1) return work(0, bytes);
  const std::size_t pieces = std::min<std::size_t>({bytes / least_piece, cpu::worker_count(), most_pieces});
  const std::size_t step = round_up(bytes / pieces + 1, allocation_alignment);
  std::vector<std::function<void()>> jobs;
  for (std::size_t at = 0; at < bytes; at += step) jobs.emplace_back([=] { work(at, std::min(step, bytes - at)); });
  for (const auto& job : run_on_new_threads(std::move(jobs))) job();
}

void copy_row(char* to, const char* from, std::size_t bytes) {
  if (to < from + bytes && from < to + bytes) {
    std::memmove(to, from, bytes);
  } else {
    in_pieces(bytes, [=](std::size_t at, std::size_t size) { std::memcpy(to + at, from + at, size); });
  }
}

// Programs clear pools as large as a GPU's memory, and then use little of them. Smaller blocks are given their pages
// here, so that the first kernel does not pay for that.
void fill_bytes(char* row, std::size_t bytes, int value) {
  constexpr std::size_t least_pool = 1 << 30;
  in_pieces(bytes, [=](std::size_t at, std::size_t size) {
    if (value == 0 && bytes >= least_pool) return clear_sparsely(row + at, size);
    std::memset(row + at, value, size);
  });
}

template <class Value>
void fill_row(char* row, std::size_t bytes, Value value) {
  for (std::size_t at = 0; at < bytes; at += sizeof value) std::memcpy(row + at, &value, sizeof value);
}

template <class Word>
bool is_met(const WaitValue& wait) {
  const Word word = std::atomic_ref(*static_cast<Word*>(wait.address)).load(), value = wait.value;
  if (wait.condition == WaitValue::equal) return word == value;
  if (wait.condition == WaitValue::shares_one) return (word & value) != 0;
  if (wait.condition == WaitValue::shares_zero) return ~(word | value) != 0;
  return static_cast<std::make_signed_t<Word>>(word - value) >= 0;
}

void execute_write(const WriteValue& write) {
  if (write.bytes == 4) std::atomic_ref(*static_cast<std::uint32_t*>(write.address)).store(write.value);
  if (write.bytes == 8) std::atomic_ref(*static_cast<std::uint64_t*>(write.address)).store(write.value);
}

}  // namespace

void execute_copy(const Copy& copy) {
  for (std::size_t z = 0; z < copy.extent.depth; ++z) {
    for (std::size_t y = 0; y < copy.extent.height; ++y)
      copy_row(row_at(copy.to, y, z), row_at(copy.from, y, z), copy.extent.width);
  }
}

void execute_fill(const Fill& fill) {
  const std::size_t bytes = fill.extent.width;
  for (std::size_t z = 0; z < fill.extent.depth; ++z) {
    for (std::size_t y = 0; y < fill.extent.height; ++y) {
      char* row = row_at(fill.to, y, z);
      if (fill.value_bytes == 1) fill_bytes(row, bytes, static_cast<int>(fill.value));
      if (fill.value_bytes == 2) fill_row<std::uint16_t>(row, bytes, fill.value);
      if (fill.value_bytes == 4) fill_row<std::uint32_t>(row, bytes, fill.value);
    }
  }
}

HostSession::~HostSession() {
  for (const auto& [block, bytes] : heap_blocks_) std::free(block);
}

std::shared_ptr<Queue> HostSession::make_queue(int priority) {
  const auto execute = [self = shared_from_this()](const Command& command) { self->execute(command); };
  return make_host_queue(profile::timed(execute), priority < 0);
}

void HostSession::execute(const Command& command) {
  if (const auto* wait = std::get_if<WaitValue>(&command)) {
    const auto has_ended = wait->bytes == 4 ? is_met<std::uint32_t> : is_met<std::uint64_t>;
    return poll_until([&] { return fault != cudaSuccess || has_ended(*wait); });
  }
  const std::shared_lock running(page_movement());
  if (const auto* host = std::get_if<HostCall>(&command)) {
    flush_output();
    return host->call(fault);
  }
  if (fault != cudaSuccess) return;
  if (const auto* copy = std::get_if<Copy>(&command)) execute_copy(*copy);
  if (const auto* fill = std::get_if<Fill>(&command)) execute_fill(*fill);
  if (const auto* write = std::get_if<WriteValue>(&command)) execute_write(*write);
  if (const auto* launch = std::get_if<Launch>(&command)) {
    run_grid_and_children(*this, *static_cast<const cpu::Kernel*>(launch->kernel->entry), launch->geometry,
                          launch->parameters.data());
  }
}

void HostSession::record_fault(cudaError_t code) {
  cudaError_t none = cudaSuccess;
  fault.compare_exchange_strong(none, code);
}

void HostSession::print(const std::string& text) {
  std::unique_lock lock(output_mutex_);
  output_ += text;
  has_output_ = true;
  // A GPU overwrites the oldest output when its buffer is full. Printing it early is kinder.
  if (output_.size() <= limits[cudaLimitPrintfFifoSize]) return;
  lock.unlock();
  flush_output();
}

void HostSession::flush_output() {
  if (!has_output_) return;
  const std::lock_guard lock(output_mutex_);
  std::fwrite(output_.data(), 1, output_.size(), stdout);
  std::fflush(stdout);
  output_.clear();
  has_output_ = false;
}

void* HostSession::heap_allocate(std::size_t bytes) {
  heap_in_use = true;
  const std::lock_guard lock(heap_mutex_);
  if (bytes > limits[cudaLimitMallocHeapSize] - heap_bytes_) return nullptr;
  void* block = std::malloc(bytes);
  if (!block) return nullptr;
  heap_blocks_.emplace(block, bytes);
  heap_bytes_ += bytes;
  return block;
}

void HostSession::heap_release(void* block) {
  const std::lock_guard lock(heap_mutex_);
  const auto entry = heap_blocks_.extract(block);
  if (!entry) return;
  heap_bytes_ -= entry.mapped();
  std::free(block);
}

}  // namespace cuferry::runtime
