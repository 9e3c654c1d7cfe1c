// Allocates from HIP, keeps its streams and events for reuse, and frees when that costs no wait.
#include "runtime/amd/gpu.hpp"

#include <bit>
#include <cstring>
#include <deque>

#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

constexpr std::size_t least_staging_bytes = 4096;
constexpr std::size_t most_staging_bytes = 64 << 20;

constexpr int first_hip_without_priorities = 717;

// ROCm 6 changed hipDeviceProp_t. Both forms start with the name, and only the architecture has no other source.
constexpr std::size_t properties_bytes = 4096;
constexpr std::size_t name_bytes = 256;
constexpr std::size_t architecture_offset_5 = 396;
constexpr std::size_t architecture_offset_6 = 1160;

}  // namespace

Gpu& Gpu::at(int ordinal) {
  static std::deque<Gpu>& all = *[] {
    auto made = std::make_unique<std::deque<Gpu>>();
    for (int i = 0; i < hip::runtime().device_count; ++i) made->emplace_back(i);
    return made.release();
  }();
  return all.at(ordinal);
}

Gpu::Gpu(int ordinal) : ordinal_(ordinal) {
  const hip::Runtime& hip = hip::runtime();
  alignas(std::max_align_t) char properties[properties_bytes] = {};
  const bool renewed = hip.get_properties_6.exists();
  (renewed ? hip.get_properties_6 : hip.get_properties_5)(properties, ordinal);
  const char* target = properties + (renewed ? architecture_offset_6 : architecture_offset_5);
  architecture_.assign(target, std::strcspn(target, ":"));
  name_.assign(properties, strnlen(properties, name_bytes));
  if (name_.empty()) name_ = "AMD " + architecture_;
}

int Gpu::attribute(hip::Attribute which) const {
  int value = 0;
  return hip::runtime().get_attribute.attempt(&value, which, ordinal_) == cudaSuccess ? value : 0;
}

// The dispatcher deals blocks evenly to eight engines, which on gfx90a have unequal numbers of processors. This is
// ROCr's rule for HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT.
int Gpu::cooperative_processors() const {
  constexpr int engines = 8;
  const int all = attribute(hip::Attribute::processors);
  return architecture_ == "gfx90a" && all >= 2 * engines ? all / engines * engines - engines : all;
}

const hip::Runtime& Gpu::use() const {
  const hip::Runtime& hip = hip::runtime();
  hip.set_device(ordinal_);
  return hip;
}

template <class T>
T Gpu::take_spare(std::vector<T>& spares) {
  const std::lock_guard lock(mutex_);
  if (spares.empty()) return nullptr;
  T spare = std::move(spares.back());
  spares.pop_back();
  return spare;
}

std::shared_ptr<void> Gpu::allocate(std::size_t size, const Allocator& allocator, const hip::Entry<void*>& free) {
  require(size <= PTRDIFF_MAX, cudaErrorMemoryAllocation);
  const auto take = [&](std::size_t bytes) {
    void* block = nullptr;
    hip::Status status = allocator(&block, bytes);
    if (status == cudaErrorMemoryAllocation) {
      release_now();
      status = allocator(&block, bytes);
    }
    // Some versions call a size that is too large an invalid value.
    require(block != nullptr,
            status == cudaErrorCudartUnloading ? cudaErrorCudartUnloading : cudaErrorMemoryAllocation);
    return std::shared_ptr<void>(
        block, [this, &free](void* freed) { when_idle([&free, freed](const hip::Runtime&) { free.attempt(freed); }); });
  };
  // HIP promises less than CUDA gives, and in practice gives whole pages.
  if (auto block = take(size); reinterpret_cast<std::uintptr_t>(block.get()) % allocation_alignment == 0) return block;
  auto block = take(size + allocation_alignment);
  return {block,
          reinterpret_cast<void*>(round_up(reinterpret_cast<std::uintptr_t>(block.get()), allocation_alignment))};
}

std::shared_ptr<void> Gpu::allocate(std::size_t size, Residence residence) {
  if (residence == Residence::host) return allocate_coherent(size);
  const hip::Runtime& hip = use();
  const auto allocator = [&](void** block, std::size_t bytes) {
    return residence == Residence::managed ? hip.allocate_managed.attempt(block, bytes, cudaMemAttachGlobal)
                                           : hip.allocate.attempt(block, bytes);
  };
  return allocate(size, allocator, hip.free);
}

std::shared_ptr<void> Gpu::allocate_coherent(std::size_t size) {
  const hip::Runtime& hip = use();
  const auto allocator = [&](void** block, std::size_t bytes) {
    return hip.allocate_host.attempt(block, bytes, hip::portable_and_mapped | hip::coherent);
  };
  return allocate(size, allocator, hip.free_host);
}

std::shared_ptr<void> Gpu::borrow_staging(std::size_t size) {
  size = std::bit_ceil(std::max(size, least_staging_bytes));
  std::unique_lock lock(mutex_);
  auto& spares = spare_staging_[size];
  if (spares.empty() && staging_bytes_ + size > most_staging_bytes) return nullptr;
  lock.unlock();
  auto block = take_spare(spares);
  if (!block) {
    block = allocate_coherent(size);
    lock.lock();
    staging_bytes_ += size;
    lock.unlock();
  }
  return {block.get(), [this, &spares, block](void*) {
            const std::lock_guard returning(mutex_);
            spares.push_back(block);
          }};
}

// It is not to wait behind a kernel. HIP shares a few hardware queues among the streams of one priority, and gives a
// stream with a mask of processors one to itself.
hip::Stream Gpu::make_own_stream() const {
  const hip::Runtime& hip = use();
  hip::Stream stream = nullptr;
  if (hip.version >= first_hip_without_priorities) {
    const std::vector<std::uint32_t> all(attribute(hip::Attribute::processors) / 32 + 1, UINT32_MAX);
    if (hip.create_masked_stream.attempt(&stream, all.size(), all.data()) == cudaSuccess) return stream;
  }
  hip.create_stream(&stream, hip::non_blocking_stream, 1);
  return stream;
}

void Gpu::run_now(const std::function<void(hip::Stream)>& submit) {
  const hip::Runtime& hip = use();
  std::unique_lock lock(mutex_);
  if (!own_stream_) own_stream_ = make_own_stream();
  lock.unlock();
  submit(own_stream_);
  hip.synchronize(own_stream_);
}

void Gpu::copy_now(void* to, const void* from, std::size_t size) {
  run_now([&](hip::Stream stream) { hip::runtime().copy(to, from, size, hip::copy_by_address, stream); });
}

hip::Stream Gpu::take_stream(bool urgent) {
  hip::Stream stream = take_spare(spare_streams_[urgent]);
  if (!stream) use().create_stream(&stream, hip::non_blocking_stream, urgent ? -1 : 0);
  return stream;
}

void Gpu::return_stream(hip::Stream stream, bool urgent) {
  const std::lock_guard lock(mutex_);
  spare_streams_[urgent].push_back(stream);
}

GpuEvent Gpu::take_event(bool timed) {
  hip::Event event = take_spare(spare_events_[timed]);
  if (!event) use().create_event(&event, timed ? 0 : hip::untimed_event);
  return {event, [this, timed](hip::Event returned) {
            const std::lock_guard lock(mutex_);
            spare_events_[timed].push_back(returned);
          }};
}

void Gpu::when_idle(std::function<void(const hip::Runtime&)> release) {
  {
    const std::lock_guard lock(mutex_);
    releases_.push_back(std::move(release));
  }
  release_if_idle();
}

void Gpu::release_if_idle() {
  if (is_idle()) release_now();
}

void Gpu::release_now() {
  std::unique_lock lock(mutex_);
  const auto releases = std::exchange(releases_, {});
  lock.unlock();
  for (const auto& release : releases) {
    hip::runtime().set_device.attempt(ordinal_);
    release(hip::runtime());
  }
}

std::chrono::nanoseconds time_between(const GpuEvent& start, const GpuEvent& end) {
  float milliseconds = 0;
  if (start != end) hip::runtime().elapsed_time(&milliseconds, start.get(), end.get());
  return std::chrono::nanoseconds(static_cast<std::int64_t>(milliseconds * 1e6));
}

}  // namespace cuferry::runtime
