// The runtime API's functions that allocate, free and describe linear memory.
#include <algorithm>

#include "runtime/api/allocations.hpp"
#include "runtime/api/call.hpp"
#include "runtime/api/capture.hpp"
#include "runtime/api/pool.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

using Kind = Allocation::Kind;

void* device_address(const Allocation& allocation, void* address) {
  if (allocation.kind != Kind::registered) return address;
  return static_cast<char*>(allocation.storage.get()) + (static_cast<char*>(address) - allocation.begin);
}

// The driver frees a block while no context is current, which Numba counts on.
Context& context_for_freeing(const void* pointer) {
  const Allocation* found =
      this_thread().call.driver && this_thread().contexts.empty() ? allocation_at(pointer) : nullptr;
  if (!found || !found->context) return healthy_context();
  found->context->require_healthy();
  return *found->context;
}

// Queued work may still use the block.
void free_when_idle(void* pointer, std::initializer_list<Kind> kinds) {
  Context& context = context_for_freeing(pointer);
  forbid_during_capture();
  if (!pointer) return;
  const Allocation* found = allocation_at(pointer);
  require(found && found->begin == pointer && std::ranges::count(kinds, found->kind));
  const auto owner = (found->context ? *found->context : context).shared_from_this();
  wait_for_all_streams(*owner);
  finish_waiting(*owner);
  found = allocation_at(pointer);
  require(found != nullptr);
  if (found->kind == Kind::pooled || found->kind == Kind::graph) return free_in_order(pointer, *owner->legacy);
  const Allocation freed = remove_allocation(pointer);
  if (void* alias = device_address(freed, pointer); alias != pointer) remove_allocation(alias);
}

const Allocation& host_allocation(const void* pointer) {
  const Allocation* found = allocation_at(pointer);
  require(found && found->on_host());
  return *found;
}

}  // namespace

void api::cudaMalloc(void** pointer, std::size_t size) {
  given(pointer) = nullptr;
  *pointer = allocate(size, Kind::device);
}

void api::cudaMallocManaged(void** pointer, std::size_t size, unsigned flags) {
  given(pointer) = nullptr;
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
  *pointer = allocate(size, Kind::managed);
}

void api::cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  given(pitch) = round_up(width, allocation_alignment);
  require(*pitch >= width, cudaErrorMemoryAllocation);
  api::cudaMalloc(pointer, checked_product(*pitch, height, cudaErrorMemoryAllocation));
}

void api::cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  given(pointer) = {nullptr, 0, extent.width, extent.height};
  api::cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width,
                       checked_product(extent.height, extent.depth, cudaErrorMemoryAllocation));
}

void api::cudaFree(void* pointer) { free_when_idle(pointer, {Kind::device, Kind::managed, Kind::pooled, Kind::graph}); }

void api::cudaHostAlloc(void** pointer, std::size_t size, unsigned flags) {
  given(pointer) = nullptr;
  require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
  *pointer = allocate(size, Kind::pinned, flags);
}

void api::cudaMallocHost(void** pointer, std::size_t size) { api::cudaHostAlloc(pointer, size, cudaHostAllocDefault); }

void api::cudaFreeHost(void* pointer) { free_when_idle(pointer, {Kind::pinned}); }

void api::cudaHostRegister(void* pointer, std::size_t size, unsigned flags) {
  Context& context = healthy_context();
  require(size > 0 && flags < 2 * cudaHostRegisterReadOnly && is_addressable(pointer, size));
  const Allocation* known = allocation_at(pointer);
  require(!known || known->kind == Kind::registered);
  require(!overlaps_allocation(pointer, size), cudaErrorHostMemoryAlreadyRegistered);
  const auto pinned = platform().pin(pointer, size, context.ordinal);
  add_allocation({Kind::registered, static_cast<char*>(pointer), size, pinned, &context, flags});
  if (pinned.get() != pointer) add_allocation({Kind::alias, static_cast<char*>(pinned.get()), size, nullptr, &context});
}

void api::cudaHostUnregister(void* pointer) {
  require(pointer != nullptr);
  require(allocation_at(pointer) != nullptr, cudaErrorHostMemoryNotRegistered);
  free_when_idle(pointer, {Kind::registered});
}

void api::cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  const Allocation* found = allocation_at(on_host);
  require(flags == 0 && found && (found->on_host() || found->managed()));
  given(on_device) = device_address(*found, on_host);
}

void api::cudaHostGetFlags(unsigned* flags, void* pointer) {
  given(flags) = host_allocation(pointer).flags | cudaHostAllocMapped;
}

void api::cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  healthy_context();
  if (free) *free = platform().free_memory(current_ordinal());
  if (total) *total = device().memory;
}

void api::cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  void* address = const_cast<void*>(pointer);
  const Allocation* found = allocation_at(pointer);
  if (!found) {
    given(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
  } else if (found->on_host() || found->managed()) {
    given(attributes) = {found->managed() ? cudaMemoryTypeManaged : cudaMemoryTypeHost, found->ordinal,
                         device_address(*found, address), address};
  } else {
    given(attributes) = {cudaMemoryTypeDevice, found->ordinal, address, nullptr};
  }
}

}  // namespace cuferry::runtime
