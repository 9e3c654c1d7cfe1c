// The driver API's functions that reserve addresses, create memory, and map the one onto the other.
#include <unistd.h>

#include <bit>

#include "runtime/api/allocations.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

struct Physical final : Resource {
  using Handle = void*;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  std::shared_ptr<PhysicalMemory> memory;
  std::size_t size = 0;
  CUmemAllocationProp properties{};
  unsigned retains = 1;  // its mappings keep it without any
};

struct Reservation {
  std::shared_ptr<AddressRange> range;
  std::size_t size;
};
using Reservations = std::map<CUdeviceptr, Reservation>;

std::shared_ptr<Physical> find_physical(CUmemGenericAllocationHandle handle) {
  return find<Physical>(pointer_of(handle));
}

void require_granules(std::size_t size) { require(size > 0 && size % mapping_granularity == 0); }

void require_backing(const CUmemLocation& location) {
  require(location.type >= CU_MEM_LOCATION_TYPE_DEVICE && location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA);
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) require_device(location.id);
}

int backing_device(const CUmemLocation& location) {
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : 0;
}

// The first of the reservations that cover the range without a gap.
AddressRange& reservation_of(CUdeviceptr address, std::size_t size) {
  const auto& reservations = immortal<Reservations>();
  auto next = reservations.upper_bound(address);
  require(next != reservations.begin() && size <= SIZE_MAX - address);
  const auto first = std::prev(next);
  for (CUdeviceptr end = first->first + first->second.size; end < address + size; end += next++->second.size) {
    require(next != reservations.end() && next->first == end);
  }
  return *first->second.range;
}

// The mappings that make up the range exactly.
std::vector<Allocation*> mappings_of(CUdeviceptr address, std::size_t size) {
  require_granules(size);
  std::vector<Allocation*> mappings;
  for (std::size_t done = 0; done < size; done += mappings.back()->size) {
    Allocation* mapping = allocation_at(pointer_of(address + done));
    require(mapping && mapping->kind == Allocation::Kind::mapped);
    require(mapping->begin == pointer_of(address + done) && mapping->size <= size - done);
    mappings.push_back(mapping);
  }
  return mappings;
}

}  // namespace

void api::cuMemGetAllocationGranularity(std::size_t* granularity, const CUmemAllocationProp* properties,
                                        CUmemAllocationGranularity_flags) {
  require_backing(given(properties).location);
  given(granularity) = mapping_granularity;
}

void api::cuMemAddressReserve(CUdeviceptr* address, std::size_t size, std::size_t alignment, CUdeviceptr hint,
                              unsigned long long flags) {
  require_granules(size);
  require(address && flags == 0 && std::popcount(alignment) <= 1);
  auto range = platform().reserve(size, std::max(alignment, mapping_granularity), pointer_of(hint));
  *address = reinterpret_cast<CUdeviceptr>(range->begin());
  immortal<Reservations>()[*address] = {std::move(range), size};
}

void api::cuMemAddressFree(CUdeviceptr address, std::size_t size) {
  auto& reservations = immortal<Reservations>();
  const auto found = reservations.find(address);
  require(found != reservations.end() && found->second.size == size && !overlaps_allocation(pointer_of(address), size));
  reservations.erase(found);
}

void api::cuMemCreate(CUmemGenericAllocationHandle* handle, std::size_t size, const CUmemAllocationProp* properties,
                      unsigned long long flags) {
  require_granules(size);
  require(handle && flags == 0 && given(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  require_backing(properties->location);
  const unsigned sharing = properties->requestedHandleTypes;
  require(sharing <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, cudaErrorNotSupported);
  const auto physical = std::make_shared<Physical>();
  physical->memory = platform().create_physical(size, backing_device(properties->location), sharing != 0);
  physical->size = size;
  physical->properties = *properties;
  physical->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
  *handle = reinterpret_cast<std::uintptr_t>(publish(physical));
}

void api::cuMemRelease(CUmemGenericAllocationHandle handle) {
  const auto physical = find_physical(handle);
  if (--physical->retains == 0) withdraw(*physical);
}

void api::cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  const Allocation* mapping = allocation_at(address);
  require(handle && mapping && mapping->kind == Allocation::Kind::mapped);
  const auto physical = std::static_pointer_cast<Physical>(mapping->storage);
  ++physical->retains;
  *handle = address_of(publish(physical));
}

void api::cuMemExportToShareableHandle(void* descriptor, CUmemGenericAllocationHandle handle,
                                       CUmemAllocationHandleType type, unsigned long long flags) {
  const auto physical = find_physical(handle);
  require(descriptor && flags == 0 && type != CU_MEM_HANDLE_TYPE_NONE &&
          type == physical->properties.requestedHandleTypes);
  *static_cast<int*>(descriptor) = physical->memory->export_file();
}

void api::cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* descriptor,
                                         CUmemAllocationHandleType type) {
  require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, cudaErrorNotSupported);
  const int file = reinterpret_cast<std::intptr_t>(descriptor);
  require(handle && file >= 0);
  const auto physical = std::make_shared<Physical>();
  physical->memory = platform().import_physical(file, current_ordinal());
  // This is how a GPU's buffer tells its size too.
  physical->size = std::max<off_t>(lseek(file, 0, SEEK_END), 0);
  require_granules(physical->size);
  physical->properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE, current_ordinal()}};
  *handle = address_of(publish(physical));
}

void api::cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle) {
  given(properties) = find_physical(handle)->properties;
}

void api::cuMemMap(CUdeviceptr address, std::size_t size, std::size_t offset, CUmemGenericAllocationHandle handle,
                   unsigned long long flags) {
  const auto physical = find_physical(handle);
  require_granules(size);
  require(flags == 0 && address % mapping_granularity == 0 && !overlaps_allocation(pointer_of(address), size));
  require(offset == 0 && size <= physical->size);
  reservation_of(address, size);
  physical->memory->map(pointer_of(address), size);
  add_allocation({Allocation::Kind::mapped, pointer_of(address), size, physical});
  allocation_at(pointer_of(address))->ordinal = backing_device(physical->properties.location);
}

void api::cuMemUnmap(CUdeviceptr address, std::size_t size) {
  if (const auto& stack = this_thread().contexts; !stack.empty()) wait_for_all_streams(*stack.back());
  for (const Allocation* mapping : mappings_of(address, size)) {
    reservation_of(address, size).unmap(mapping->begin, mapping->size);
    remove_allocation(mapping->begin);
  }
}

void api::cuMemSetAccess(CUdeviceptr address, std::size_t size, const CUmemAccessDesc* list, std::size_t count) {
  const auto mappings = mappings_of(address, size);
  require(list && count > 0);
  unsigned access = 0;
  for (const CUmemAccessDesc& entry : std::span(list, count)) {
    require_backing(entry.location);
    access |= entry.flags;
  }
  require(access <= CU_MEM_ACCESS_FLAGS_PROT_READ || access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  std::map<int, unsigned> by_device;
  for (const CUmemAccessDesc& entry : std::span(list, count)) by_device[backing_device(entry.location)] |= entry.flags;
  AddressRange& range = reservation_of(address, size);
  for (Allocation* mapping : mappings) {
    for (const auto& [ordinal, flags] : by_device) {
      auto allowed = mapping->access;
      allowed[ordinal] = flags;
      unsigned widest = 0;
      for (const auto& [other, others_flags] : allowed) widest |= others_flags;
      range.protect(mapping->begin, mapping->size, static_cast<cudaMemAccessFlags>(flags), ordinal,
                    static_cast<cudaMemAccessFlags>(widest));
      mapping->access = std::move(allowed);
      mapping->flags = widest;
    }
  }
}

void api::cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr address) {
  require_backing(given(location));
  const Allocation* mapping = allocation_at(pointer_of(address));
  require(mapping && mapping->kind == Allocation::Kind::mapped);
  const auto found = mapping->access.find(backing_device(*location));
  given(flags) = found == mapping->access.end() ? 0 : found->second;
}

}  // namespace cuferry::runtime
