// Pools keep freed blocks for reuse. The stream that frees a block holds it too until it gets there, so a pool may
// drop one at any time.
#include "runtime/api/pool.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/api/capture.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {

struct Pool final : Resource {
  using Handle = cudaMemPool_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  struct Spare {
    std::shared_ptr<void> storage;
    std::shared_ptr<const Marker> freed;
    unsigned long long stream;
  };

  std::uint64_t reserved() const { return used + spare_bytes; }

  void trim(std::uint64_t keep) {
    while (!spare.empty() && reserved() > keep) spare_bytes -= spare.extract(spare.begin()).key();
  }

  // The newest block is the likeliest to be this stream's, and the oldest to be finished with.
  std::shared_ptr<void> reuse(std::size_t size, const Stream& stream) {
    const auto [first, end] = spare.equal_range(size);
    if (first == end) return nullptr;
    const auto chosen = std::prev(end)->second.stream == stream.id ? std::prev(end) : first;
    if (chosen->second.stream != stream.id && !chosen->second.freed->reached()) return nullptr;
    spare_bytes -= size;
    return spare.extract(chosen).mapped().storage;
  }

  std::multimap<std::size_t, Spare> spare;
  std::uint64_t used = 0, spare_bytes = 0, used_high = 0, reserved_high = 0, threshold = 0, max_size = 0;
  int reuse_policies[3] = {1, 1, 1};
};

namespace {

// A pool that has none of the wanted size drops its spares beyond this, so that odd sizes do not pile up.
constexpr std::uint64_t max_unwanted_bytes = 256 << 20;

struct Pools {
  Pools() { publish(standard); }

  std::shared_ptr<Pool> standard = std::make_shared<Pool>();
  std::shared_ptr<Pool> current = standard;
  std::set<std::shared_ptr<Pool>> all{standard};
};

// A block is given back on the thread of the queue that used it last.
constinit std::atomic<std::uint64_t> graph_bytes{0};
constinit std::uint64_t graph_bytes_high[2] = {};  // used, reserved

std::shared_ptr<void> allocate_graph_storage(std::size_t size) {
  const auto block = platform().allocate(size, Residence::device);
  graph_bytes += size;
  for (std::uint64_t& high : graph_bytes_high) high = std::max(high, graph_bytes.load());
  return {block.get(), [block, size](void*) { graph_bytes -= size; }};
}

// Null for an attribute that gives the present amount.
std::uint64_t* high_mark_of(cudaGraphMemAttributeType attribute) {
  require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh);
  return attribute % 2 ? &graph_bytes_high[attribute / 2] : nullptr;
}

void require_device_location(const cudaMemLocation& location) {
  require(location.type == cudaMemLocationTypeDevice);
  require_device(location.id);
}

int* policy_of(Pool& pool, cudaMemPoolAttr attribute) {
  const bool is_policy =
      attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolReuseAllowInternalDependencies;
  return is_policy ? &pool.reuse_policies[attribute - cudaMemPoolReuseFollowEventDependencies] : nullptr;
}

}  // namespace

std::shared_ptr<GraphMemory> make_graph_memory(std::size_t size) {
  auto storage = allocate_graph_storage(size);
  const auto memory = std::make_shared<GraphMemory>(GraphMemory{storage.get()});
  add_allocation({Allocation::Kind::graph, static_cast<char*>(memory->address), size, std::move(storage), nullptr, 0,
                  nullptr, memory});
  return {memory.get(), [](GraphMemory* released) {
            released->has_graph = false;
            if (!released->allocated) remove_allocation(released->address);
          }};
}

void free_in_order(void* pointer, Stream& stream) {
  const Allocation* found = allocation_at(pointer);
  require(found && found->begin == pointer);
  const auto memory = found->graph_memory;
  require(memory ? std::exchange(memory->allocated, false) : found->pool || found->kind == Allocation::Kind::device);
  Allocation freed = memory && memory->has_graph ? *found : remove_allocation(pointer);
  submit(stream, Release{freed.storage});
  if (Pool* pool = freed.pool.get()) {
    pool->used -= freed.size;
    pool->spare_bytes += freed.size;
    pool->spare.emplace(freed.size, Pool::Spare{std::move(freed.storage), stream.queue->mark(), stream.id});
  }
}

void trim_pools() {
  for (const auto& pool : immortal<Pools>().all) pool->trim(pool->threshold);
}

void empty_pools() {
  for (const auto& pool : immortal<Pools>().all) pool->trim(0);
}

void api::cudaMallocFromPoolAsync(void** pointer, std::size_t size, cudaMemPool_t handle, cudaStream_t stream_handle) {
  given(pointer) = nullptr;
  const auto stream = find_healthy_stream(stream_handle);
  const auto pool = find<Pool>(handle);
  if (size == 0) return;
  if (is_capturing(*stream)) {
    const auto memory = make_graph_memory(size);
    enqueue(*stream, AllocateOperation{memory, size});
    *pointer = memory->address;
    return;
  }
  require(!pool->max_size || size <= pool->max_size - pool->used, cudaErrorMemoryAllocation);
  auto storage = pool->reuse(size, *stream);
  if (!storage) {
    pool->trim(std::max(pool->threshold, pool->used + max_unwanted_bytes));
    storage = allocate_storage(size, Residence::device);
  }
  pool->used += size;
  pool->used_high = std::max(pool->used_high, pool->used);
  pool->reserved_high = std::max(pool->reserved_high, pool->reserved());
  *pointer = storage.get();
  add_allocation({Allocation::Kind::pooled, static_cast<char*>(*pointer), size, std::move(storage), nullptr, 0, pool});
}

void api::cudaMallocAsync(void** pointer, std::size_t size, cudaStream_t stream) {
  api::cudaMallocFromPoolAsync(pointer, size, handle_of(*immortal<Pools>().current), stream);
}

void api::cudaFreeAsync(void* pointer, cudaStream_t handle) {
  const auto stream = find_healthy_stream(handle);
  if (pointer) enqueue(*stream, is_capturing(*stream) ? describe_free(pointer) : FreeOperation{pointer});
}

void api::cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int ordinal) {
  require_device(ordinal);
  given(pool) = handle_of(*immortal<Pools>().standard);
}

void api::cudaDeviceGetMemPool(cudaMemPool_t* pool, int ordinal) {
  require_device(ordinal);
  given(pool) = handle_of(*immortal<Pools>().current);
}

void api::cudaDeviceSetMemPool(int ordinal, cudaMemPool_t pool) {
  require_device(ordinal);
  immortal<Pools>().current = find<Pool>(pool);
}

void api::cudaMemPoolCreate(cudaMemPool_t* handle, const cudaMemPoolProps* properties) {
  require(handle && given(properties).allocType == cudaMemAllocationTypePinned);
  require_device_location(properties->location);
  require(properties->handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported);
  const auto pool = std::make_shared<Pool>();
  pool->max_size = properties->maxSize;
  immortal<Pools>().all.insert(pool);
  *handle = publish(pool);
}

void api::cudaMemPoolDestroy(cudaMemPool_t handle) {
  auto& pools = immortal<Pools>();
  const auto pool = find<Pool>(handle);
  require(pool != pools.standard);
  if (pool == pools.current) pools.current = pools.standard;
  pools.all.erase(pool);
  pool->trim(0);
  withdraw(*pool);
}

void api::cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t keep) { find<Pool>(pool)->trim(keep); }

void api::cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  const auto pool = find<Pool>(handle);
  if (int* policy = policy_of(*pool, attribute)) {
    *policy = given(static_cast<int*>(value));
  } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
    pool->threshold = given(static_cast<std::uint64_t*>(value));
  } else {
    require(given(static_cast<std::uint64_t*>(value)) == 0);
    require(attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh);
    if (attribute == cudaMemPoolAttrReservedMemHigh) pool->reserved_high = pool->reserved();
    if (attribute == cudaMemPoolAttrUsedMemHigh) pool->used_high = pool->used;
  }
}

void api::cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  const auto pool = find<Pool>(handle);
  if (const int* policy = policy_of(*pool, attribute)) {
    given(static_cast<int*>(value)) = *policy;
    return;
  }
  const std::uint64_t amounts[] = {pool->threshold, pool->reserved(), pool->reserved_high, pool->used, pool->used_high};
  const std::size_t index = static_cast<int>(attribute) - cudaMemPoolAttrReleaseThreshold;
  require(index < std::size(amounts));
  given(static_cast<std::uint64_t*>(value)) = amounts[index];
}

// The one device owns every pool, and an owner cannot give up its access.
void api::cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, std::size_t count) {
  find<Pool>(pool);
  require(list || count == 0);
  for (const cudaMemAccessDesc& access : std::span(list, count)) {
    require_device_location(access.location);
    require(access.flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
  }
}

void api::cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  find<Pool>(pool);
  require_device_location(given(location));
  given(flags) = cudaMemAccessFlagsProtReadWrite;
}

void api::cudaDeviceGetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute, void* value) {
  require_device(ordinal);
  const std::uint64_t* high = high_mark_of(attribute);
  given(static_cast<std::uint64_t*>(value)) = high ? *high : graph_bytes.load();
}

void api::cudaDeviceSetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute, void* value) {
  require_device(ordinal);
  require(given(static_cast<std::uint64_t*>(value)) == 0);
  given(high_mark_of(attribute)) = graph_bytes;
}

// No block is kept once its graph and its allocation have both ended, so there is nothing to give back.
void api::cudaDeviceGraphMemTrim(int ordinal) { require_device(ordinal); }

}  // namespace cuferry::runtime
