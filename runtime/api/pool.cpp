// Pools keep freed blocks for reuse. The stream that frees a block holds it too until it gets there, so a pool may
// drop one at any time.
#include "runtime/api/pool.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/api/capture.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {

namespace {

// A pool that has none of the wanted size drops its spares beyond this, so that odd sizes do not pile up.
constexpr std::uint64_t max_unwanted_bytes = 256 << 20;

using Pools = std::set<std::shared_ptr<Pool>>;

struct DevicePools {
  std::shared_ptr<Pool> standard, current;
};

// How much of a device's memory its graphs hold.
struct GraphUsage {
  std::atomic<std::uint64_t> bytes{0};  // a block is given back on the thread of the queue that used it last
  std::uint64_t high[2] = {};           // used, reserved

  // Null for an attribute that gives the present amount.
  std::uint64_t* high_mark_of(cudaGraphMemAttributeType attribute) {
    require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh);
    return attribute % 2 ? &high[attribute / 2] : nullptr;
  }
};

GraphUsage& graph_usage(int ordinal) {
  require_device(ordinal);
  return immortal<std::map<int, GraphUsage>>()[ordinal];
}

std::shared_ptr<void> allocate_graph_storage(std::size_t size, int ordinal) {
  GraphUsage& usage = graph_usage(ordinal);
  const auto block = platform().allocate(size, Residence::device, ordinal);
  usage.bytes += size;
  for (std::uint64_t& high : usage.high) high = std::max(high, usage.bytes.load());
  return {block.get(), [block, size, &usage](void*) { usage.bytes -= size; }};
}

DevicePools& pools_of(int ordinal) {
  require_device(ordinal);
  DevicePools& pools = immortal<std::map<int, DevicePools>>()[ordinal];
  if (!pools.standard) pools.current = pools.standard = make_pool(ordinal);
  return pools;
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

std::shared_ptr<Pool> make_pool(int ordinal) {
  auto pool = std::make_shared<Pool>();
  pool->ordinal = ordinal;
  immortal<Pools>().insert(pool);
  publish(pool);
  return pool;
}

std::shared_ptr<GraphMemory> make_graph_memory(std::size_t size, int ordinal) {
  auto storage = allocate_graph_storage(size, ordinal);
  const auto memory = std::make_shared<GraphMemory>(GraphMemory{storage.get()});
  add_allocation({Allocation::Kind::graph, static_cast<char*>(memory->address), size, std::move(storage), nullptr, 0,
                  nullptr, memory, ordinal});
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
  if (Pool* pool = freed.pool.get(); pool && !pool->is_imported) {
    pool->used -= freed.size;
    pool->spare_bytes += freed.size;
    pool->spare.emplace(freed.size, Pool::Spare{std::move(freed.storage), stream.queue->mark(), stream.id});
  }
}

void trim_pools() {
  for (const auto& pool : immortal<Pools>()) pool->trim(pool->threshold);
}

void empty_pools() {
  for (const auto& pool : immortal<Pools>()) pool->trim(0);
}

void api::cudaMallocFromPoolAsync(void** pointer, std::size_t size, cudaMemPool_t handle, cudaStream_t stream_handle) {
  given(pointer) = nullptr;
  const auto stream = find_healthy_stream(stream_handle);
  const auto pool = find<Pool>(handle);
  require(!pool->is_imported);
  if (size == 0) return;
  if (is_capturing(*stream)) {
    const auto memory = make_graph_memory(size, pool->ordinal);
    enqueue(*stream, AllocateOperation{memory, size});
    *pointer = memory->address;
    return;
  }
  require(!pool->max_size || size <= pool->max_size - pool->used, cudaErrorMemoryAllocation);
  auto storage = pool->reuse(size, *stream);
  if (!storage) {
    pool->trim(std::max(pool->threshold, pool->used + max_unwanted_bytes));
    storage = allocate_storage(size, Residence::device, pool->ordinal);
  }
  pool->used += size;
  pool->used_high = std::max(pool->used_high, pool->used);
  pool->reserved_high = std::max(pool->reserved_high, pool->reserved());
  *pointer = storage.get();
  add_allocation({Allocation::Kind::pooled, static_cast<char*>(*pointer), size, std::move(storage), nullptr, 0, pool,
                  nullptr, pool->ordinal});
}

void api::cudaMallocAsync(void** pointer, std::size_t size, cudaStream_t stream) {
  api::cudaMallocFromPoolAsync(pointer, size, handle_of(*pools_of(find_stream(stream)->context->ordinal).current),
                               stream);
}

void api::cudaFreeAsync(void* pointer, cudaStream_t handle) {
  const auto stream = find_healthy_stream(handle);
  if (pointer) enqueue(*stream, is_capturing(*stream) ? describe_free(pointer) : FreeOperation{pointer});
}

void api::cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int ordinal) {
  given(pool) = handle_of(*pools_of(ordinal).standard);
}

void api::cudaDeviceGetMemPool(cudaMemPool_t* pool, int ordinal) {
  given(pool) = handle_of(*pools_of(ordinal).current);
}

void api::cudaDeviceSetMemPool(int ordinal, cudaMemPool_t pool) {
  DevicePools& pools = pools_of(ordinal);
  require(find<Pool>(pool)->ordinal == ordinal && !find<Pool>(pool)->is_imported);
  pools.current = find<Pool>(pool);
}

void api::cudaMemPoolCreate(cudaMemPool_t* handle, const cudaMemPoolProps* properties) {
  require(handle && given(properties).allocType == cudaMemAllocationTypePinned);
  require_device_location(properties->location);
  require(static_cast<unsigned>(properties->handleTypes) <= cudaMemHandleTypePosixFileDescriptor,
          cudaErrorNotSupported);
  auto file = properties->handleTypes ? std::make_shared<MemoryFile>(0) : nullptr;
  const auto pool = make_pool(properties->location.id);
  pool->file = std::move(file);
  pool->max_size = properties->maxSize;
  *handle = handle_of(*pool);
}

void api::cudaMemPoolDestroy(cudaMemPool_t handle) {
  const auto pool = find<Pool>(handle);
  DevicePools& pools = pools_of(pool->ordinal);
  require(pool != pools.standard);
  if (pool == pools.current) pools.current = pools.standard;
  immortal<Pools>().erase(pool);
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

void api::cudaMemPoolSetAccess(cudaMemPool_t handle, const cudaMemAccessDesc* list, std::size_t count) {
  const auto pool = find<Pool>(handle);
  require(list || count == 0);
  for (const auto& [location, flags] : std::span(list, count)) {
    require_device_location(location);
    if (location.id == pool->ordinal) {
      require(flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
    } else if (flags == cudaMemAccessFlagsProtNone) {
      pool->peers.erase(location.id);
    } else {
      require(flags == cudaMemAccessFlagsProtReadWrite);
      open_peer(location.id, pool->ordinal);
      pool->peers.insert(location.id);
    }
  }
}

void api::cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t handle, cudaMemLocation* location) {
  const auto pool = find<Pool>(handle);
  require_device_location(given(location));
  const bool allowed = location->id == pool->ordinal || pool->peers.contains(location->id);
  given(flags) = allowed ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
}

void api::cudaDeviceGetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute, void* value) {
  GraphUsage& usage = graph_usage(ordinal);
  const std::uint64_t* high = usage.high_mark_of(attribute);
  given(static_cast<std::uint64_t*>(value)) = high ? *high : usage.bytes.load();
}

void api::cudaDeviceSetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute, void* value) {
  GraphUsage& usage = graph_usage(ordinal);
  require(given(static_cast<std::uint64_t*>(value)) == 0);
  given(usage.high_mark_of(attribute)) = usage.bytes;
}

// No block is kept once its graph and its allocation have both ended, so there is nothing to give back.
void api::cudaDeviceGraphMemTrim(int ordinal) { require_device(ordinal); }

}  // namespace cuferry::runtime
