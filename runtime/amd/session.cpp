// Reads the mailbox, and makes what kernels need of the runtime when the first one needs it.
#include "runtime/amd/session.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/amd/deferring_queue.hpp"
#include "runtime/amd/queue.hpp"
#include "runtime/platform/device_printf.hpp"

namespace cuferry::runtime {
namespace {

constexpr auto patience_after_fault = std::chrono::seconds(2);

// A record holds its format and strings, so it is larger than in CUDA's buffer.
constexpr std::size_t mailbox_growth = 8;
constexpr std::size_t least_mailbox_bytes = 1 << 20, most_mailbox_bytes = 1 << 30;

// Frames are larger than on NVIDIA's GPUs, for which programs choose the limit.
constexpr std::size_t stack_growth = 4;
constexpr std::size_t least_stack_bytes = 4096, most_stack_bytes = 127 << 10;
// ROCm before 6.4 refuses more.
constexpr std::size_t most_stack_bytes_of_old = 16 << 10;

template <class T>
T load_from_device(const T& word) {
  T value;
  __atomic_load(&word, &value, __ATOMIC_ACQUIRE);
  return value;
}

}  // namespace

std::shared_ptr<Queue> GpuSession::make_queue(int priority) {
  return make_deferring_queue(shared_from_this(), make_gpu_queue(shared_from_this(), priority < 0));
}

std::shared_ptr<RequestBuffer> GpuSession::take_request_buffer() {
  const std::lock_guard lock(services_mutex_);
  if (spare_request_buffers_.empty()) return nullptr;
  auto buffer = std::move(spare_request_buffers_.back());
  spare_request_buffers_.pop_back();
  return buffer;
}

void GpuSession::return_request_buffer(std::shared_ptr<RequestBuffer> buffer) {
  const std::lock_guard lock(services_mutex_);
  spare_request_buffers_.push_back(std::move(buffer));
}

std::shared_ptr<void> GpuSession::allocate_zeroed(std::size_t size) {
  auto block = gpu_.allocate(size, Residence::device);
  gpu_.run_now([&](hip::Stream stream) { hip::runtime().fill_8(block.get(), 0, size, stream); });
  return blocks_.emplace_back(std::move(block));
}

void GpuSession::open_mailbox() {
  const std::size_t wanted =
      std::min<std::size_t>(limits[cudaLimitPrintfFifoSize], most_mailbox_bytes) * mailbox_growth;
  capacity_ = std::bit_ceil(std::clamp(wanted, least_mailbox_bytes, most_mailbox_bytes));
  const std::size_t size = sizeof(amd::Mailbox) + capacity_ + amd::largest_record;
  services_.reserved = static_cast<std::uint64_t*>(allocate_zeroed(sizeof *services_.reserved).get());
  void* block = blocks_.emplace_back(gpu_.allocate_coherent(size)).get();
  mailbox_ = services_.mailbox = new (std::memset(block, 0, size)) amd::Mailbox{.capacity = capacity_};
  hip::before_unloading(weak_from_this(), [this] { flush_output(); });
}

amd::Services GpuSession::services(std::uint32_t needs) {
  const std::lock_guard lock(services_mutex_);
  if ((needs & amd::needs_mailbox) && !services_.mailbox) open_mailbox();
  if ((needs & amd::needs_heap) && !heap_in_use) {
    services_.heap_bytes = limits[cudaLimitMallocHeapSize];
    if (services_.heap_bytes) services_.heap = static_cast<char*>(allocate_zeroed(services_.heap_bytes).get());
    heap_in_use = true;
  }
  if (!services_.processor_count) {
    services_.processor_count = device_.processors;
    services_.wall_clock_khz = gpu_.attribute(hip::Attribute::wall_clock_khz);
  }
  return services_;
}

// HIP uses it only for kernels whose stack has no known bound. Old versions have a fixed 16 KB instead.
void GpuSession::apply_stack_limit() {
  const std::size_t wanted = limits[cudaLimitStackSize];
  if (applied_stack_limit_.exchange(wanted) == wanted) return;
  const hip::Runtime& hip = gpu_.use();
  std::size_t bytes = std::clamp(wanted * stack_growth, least_stack_bytes, most_stack_bytes);
  if (hip.set_limit.attempt(hip::stack_limit, bytes) != cudaSuccess) {
    bytes = std::min(bytes, most_stack_bytes_of_old);
    hip.set_limit.attempt(hip::stack_limit, bytes);
  }
  if (bytes < wanted) {
    complain("cudaLimitStackSize is " + std::to_string(wanted) + ", and this HIP runtime gives a thread only " +
             std::to_string(bytes) + " bytes; deeper recursion overwrites memory");
  }
}

void GpuSession::flush_output() {
  amd::Mailbox* mailbox = mailbox_;
  if (!mailbox || hip::is_unloading()) return;
  const std::lock_guard lock(output_mutex_);
  const std::uint64_t start = consumed_;
  std::string text;
  // One lap at most, as a kernel may print without end.
  while (consumed_ - start < capacity_) {
    auto* record = reinterpret_cast<amd::Record*>(reinterpret_cast<char*>(mailbox + 1) + consumed_ % capacity_);
    const std::uint32_t size = load_from_device(record->size);
    if (size < sizeof *record || size > amd::largest_record || size % alignof(amd::Record) != 0) break;
    text.clear();
    format_device_printf(text, record->format, record->arguments);
    std::fwrite(text.data(), 1, text.size(), record->stream == 2 ? stderr : stdout);
    if (record->is_cut && !std::exchange(reported_cut_, true))
      complain("a device printf was cut short: on an AMD GPU, one call carries 8 KiB of format and 16 KiB of strings");
    std::memset(record, 0, size);
    __atomic_store_n(&mailbox->consumed, consumed_ += size, __ATOMIC_RELEASE);
  }
  if (consumed_ != start) std::fflush(stdout);
  if (load_from_device(mailbox->overflowed) && !std::exchange(reported_loss_, true))
    complain("some output of device printf was lost; raise cudaLimitPrintfFifoSize before the first launch");
}

void GpuSession::notice_fault() {
  const amd::Mailbox* mailbox = mailbox_;
  if (!mailbox || hip::is_unloading() || fault != cudaSuccess) return;
  const auto found = load_from_device(mailbox->fault);
  if (found == amd::no_fault) return;
  flush_output();
  if (found == amd::assertion_fault) return record_fault(cudaErrorAssert, "");
  record_fault(cudaErrorLaunchFailure, "a kernel executed a trap");
}

void GpuSession::record_fault(cudaError_t code, const std::string& message) {
  cudaError_t none = cudaSuccess;
  if (!fault.compare_exchange_strong(none, code)) return;
  deadline_ = std::chrono::steady_clock::now() + patience_after_fault;
  if (!message.empty()) complain(message);
}

bool GpuSession::is_abandoned() const {
  return hip::is_unloading() || (fault != cudaSuccess && std::chrono::steady_clock::now() > deadline_.load());
}

}  // namespace cuferry::runtime
