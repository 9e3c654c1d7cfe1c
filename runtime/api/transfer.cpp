// Every copy and fill becomes a box in memory, which is checked against the allocations.
#include "runtime/api/transfer.hpp"

#include "runtime/api/allocations.hpp"
#include "runtime/api/array.hpp"
#include "runtime/api/capture.hpp"
#include "runtime/api/registry.hpp"

namespace cuferry::runtime {
namespace {

// An asynchronous copy from pageable memory waits for its stream if it is larger than this.
constexpr std::size_t max_staged_bytes = 1 << 20;

enum class Side { pageable, host, device };  // managed memory counts as the host's

bool is_empty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

bool fits(std::size_t start, std::size_t length, std::size_t limit) {
  return start <= limit && length <= limit - start;
}

Side side_of(const Place& place) {
  const Allocation* found = allocation_at(place.address);
  if (!found) return Side::pageable;
  return found->on_host() || found->managed() ? Side::host : Side::device;
}

cudaMemcpyKind direction(const Place& to, const Place& from) {
  const auto on_device = [](const Place& place) {
    const Allocation* found = allocation_at(place.address);
    return found && !found->on_host();
  };
  if (on_device(from)) return on_device(to) ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  return on_device(to) ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
}

void require_memory(const Place& place, cudaExtent extent, bool on_device, cudaMemAccessFlags access) {
  std::size_t size = extent.width;
  require(!__builtin_add_overflow(size, checked_product(extent.height - 1, place.row_pitch), &size));
  require(!__builtin_add_overflow(size, checked_product(extent.depth - 1, place.slice_pitch), &size));
  const Allocation* found = allocation_at(place.address);
  require(found ? spans(*found, place.address, size, access) : !on_device && is_addressable(place.address, size));
}

char* symbol_address(const void* symbol, std::size_t offset, std::size_t size) {
  const Variable variable = find_symbol(symbol);
  require(fits(offset, size, variable.size));
  return static_cast<char*>(variable.address) + offset;
}

// The caller may change its memory as soon as the call returns.
bool stage(Copy& copy) {
  const auto [width, height, depth] = copy.extent;
  if (height != 1 || depth != 1 || width > max_staged_bytes) return false;
  const auto snapshot = std::make_shared<std::string>(copy.from.address, width);
  copy.from.address = snapshot->data();
  copy.staging = snapshot;
  return true;
}

// CUDA lets a synchronous call return before device memory is written, and a program may count on that while a
// kernel runs. On an idle stream a GPU is done at once, and programs count on that too.
bool must_wait(Stream& stream, bool synchronous, Side to) {
  const bool always = stream.context->flags & cudaDeviceSyncMemops;
  return synchronous && (to != Side::device || always || ordered_queue(stream).backlog() == 0);
}

bool asks_to_wait(const Place& place) {
  const Allocation* found = allocation_at(place.address);
  return found && found->copies_wait;
}

void run(Stream& stream, Operation operation, bool wait) {
  enqueue(stream, std::move(operation));
  wait ? synchronize(stream) : limit_backlog(stream);
}

void run_copy(Stream& stream, CopyOperation operation, bool synchronous) {
  Copy& copy = operation.copy;
  const Side to = side_of(copy.to), from = side_of(copy.from);
  bool wait = to == Side::pageable || must_wait(stream, synchronous, from == Side::device ? to : Side::host) ||
              (synchronous && (asks_to_wait(copy.to) || asks_to_wait(copy.from)));
  if (!wait && from == Side::pageable) wait = !stage(copy);
  if (!wait || !copy.pageable) return run(stream, std::move(operation), wait);
  {
    Queue& queue = ordered_queue(stream);
    const Unlocked unlocked;
    queue.submit(std::move(copy));
  }
  synchronize(stream);
}

// The context whose work may use the memory. Null for the host's memory.
std::shared_ptr<Context> owner_of(const Place& place, const Stream& stream) {
  const Allocation* found = allocation_at(place.address);
  if (!found || found->on_host()) return nullptr;
  if (found->context) return found->context->shared_from_this();
  if (found->ordinal == stream.context->ordinal) return stream.context;
  return primary_context(found->ordinal).shared_from_this();
}

// A copy in the default stream is also in that of each context whose memory it touches. A synchronous one between two
// contexts is ordered with all of their work, and all of the caller's.
void run_across_contexts(Stream& stream, CopyOperation operation, bool synchronous) {
  const auto to = owner_of(operation.copy.to, stream), from = owner_of(operation.copy.from, stream);
  if ((!to || to == stream.context) && (!from || from == stream.context))
    return run_copy(stream, std::move(operation), synchronous);
  const bool orders_all = synchronous && to && from && to != from;
  std::set contexts{stream.context, to, from};
  contexts.erase(nullptr);
  for (const auto& context : contexts) {
    if (!context->active()) continue;
    orders_all ? follow_all_work(stream, *context) : await(stream, ordered_queue(*context->legacy).mark());
  }
  run_copy(stream, std::move(operation), synchronous);
  const auto end = stream.queue->mark();
  for (const auto& context : contexts) {
    if (context->active()) orders_all ? precede_all_work(*context, end) : await(*context->legacy, end);
  }
}

}  // namespace

Place linear_place(const cudaPitchedPtr& memory, cudaPos position, cudaExtent extent) {
  if (extent.height > 1 || extent.depth > 1)
    require(fits(position.x, extent.width, memory.pitch), cudaErrorInvalidPitchValue);
  if (extent.depth > 1 || position.z > 0) require(fits(position.y, extent.height, memory.ysize));
  const std::size_t slice = memory.pitch * memory.ysize;
  const std::uintptr_t address =
      reinterpret_cast<std::uintptr_t>(memory.ptr) + position.x + position.y * memory.pitch + position.z * slice;
  return {reinterpret_cast<char*>(address), memory.pitch, slice};
}

Place array_place(cudaArray_const_t handle, cudaPos position, cudaExtent extent) {
  const auto array = find<Array>(handle);
  const cudaExtent box = array->box();
  require(fits(position.x, extent.width, box.width) && fits(position.y, extent.height, box.height) &&
          fits(position.z, extent.depth, box.depth));
  return linear_place({array->place.address, box.width, box.width, box.height}, position, extent);
}

CopyOperation describe_copy(Place to, Place from, cudaExtent extent, cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (!is_empty(extent)) {
    require_memory(to, extent, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice,
                   cudaMemAccessFlagsProtReadWrite);
    require_memory(from, extent, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice,
                   cudaMemAccessFlagsProtRead);
  }
  const auto pitched = [&](const Place& place) {
    return cudaPitchedPtr{place.address, place.row_pitch, extent.width, extent.height};
  };
  return {{to, from, extent, direction(to, from), side_of(to) == Side::pageable || side_of(from) == Side::pageable},
          {.srcPtr = pitched(from), .dstPtr = pitched(to), .extent = extent, .kind = kind}};
}

CopyOperation describe_copy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return describe_copy({static_cast<char*>(to), size, size}, {static_cast<char*>(const_cast<void*>(from)), size, size},
                       {size, 1, 1}, kind);
}

// Here an array's x counts texels, and so does the width if there is an array on either side.
CopyOperation describe_copy(const cudaMemcpy3DParms& copy) {
  const auto texel_bytes = [](cudaArray_t array) { return array ? find<Array>(array)->format.bytes() : 0; };
  const std::size_t to_texel = texel_bytes(copy.dstArray), from_texel = texel_bytes(copy.srcArray);
  require(!to_texel || !from_texel || to_texel == from_texel);
  const std::size_t unit = std::max<std::size_t>({to_texel, from_texel, 1});
  const cudaExtent extent{checked_product(copy.extent.width, unit), copy.extent.height, copy.extent.depth};
  const auto place = [&](cudaArray_t array, const cudaPitchedPtr& memory, cudaPos at) {
    if (is_empty(extent)) return Place{};
    require(!array != !memory.ptr);
    return array ? array_place(array, {checked_product(at.x, unit), at.y, at.z}, extent)
                 : linear_place(memory, at, extent);
  };
  CopyOperation operation = describe_copy(place(copy.dstArray, copy.dstPtr, copy.dstPos),
                                          place(copy.srcArray, copy.srcPtr, copy.srcPos), extent, copy.kind);
  operation.described = copy;
  return operation;
}

CopyOperation describe_copy_to_symbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                                      cudaMemcpyKind kind) {
  char* to = symbol_address(symbol, offset, size);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, cudaErrorInvalidMemcpyDirection);
  return describe_copy(to, from, size, kind);
}

CopyOperation describe_copy_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                                        cudaMemcpyKind kind) {
  const char* from = symbol_address(symbol, offset, size);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, cudaErrorInvalidMemcpyDirection);
  return describe_copy(to, from, size, kind);
}

Fill describe_fill(Place to, cudaExtent extent, std::uint64_t value, unsigned value_bytes) {
  if (!is_empty(extent)) {
    require(reinterpret_cast<std::uintptr_t>(to.address) % value_bytes == 0);
    require(extent.height == 1 || (extent.width <= to.row_pitch && to.row_pitch % value_bytes == 0));
    require_memory(to, extent, true, cudaMemAccessFlagsProtReadWrite);
  }
  return {to, extent, value, value_bytes};
}

Fill describe_fill(const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  return describe_fill({static_cast<char*>(fill.dst), fill.pitch},
                       {checked_product(fill.width, fill.elementSize), fill.height, 1}, fill.value, fill.elementSize);
}

void transfer(CopyOperation operation, std::optional<cudaStream_t> handle) {
  const auto stream = find_healthy_stream(handle.value_or(nullptr));
  if (is_empty(operation.copy.extent)) return;
  if (!handle) forbid_waiting_for_capture(*stream);
  if (is_capturing(*stream)) return enqueue(*stream, std::move(operation));
  const bool is_default = !handle || stream->is_legacy();
  (is_default ? run_across_contexts : run_copy)(*stream, std::move(operation), !handle);
}

void transfer(const Fill& fill, std::optional<cudaStream_t> handle) {
  const auto stream = find_healthy_stream(handle.value_or(nullptr));
  if (is_empty(fill.extent)) return;
  if (!handle) forbid_waiting_for_capture(*stream);
  run(*stream, fill, must_wait(*stream, !handle, asks_to_wait(fill.to) ? Side::host : side_of(fill.to)));
}

}  // namespace cuferry::runtime
