// What the driver API tells about an address.
#include "runtime/api/pool.hpp"

namespace cuferry::runtime {
namespace {

unsigned handle_types_of(const Allocation& allocation) {
  if (allocation.kind != Allocation::Kind::mapped)
    return allocation.pool && allocation.pool->file ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
                                                    : CU_MEM_HANDLE_TYPE_NONE;
  CUmemGenericAllocationHandle handle = 0;
  CUmemAllocationProp properties{};
  api::cuMemRetainAllocationHandle(&handle, allocation.begin);
  api::cuMemGetAllocationPropertiesFromHandle(&properties, handle);
  api::cuMemRelease(handle);
  return properties.requestedHandleTypes;
}

// That of the calling thread's device.
unsigned access_to(const Allocation& allocation) {
  const int ordinal = current_ordinal();
  if (allocation.kind == Allocation::Kind::mapped)
    return allocation.access.contains(ordinal) ? allocation.access.at(ordinal) : 0;
  const bool reaches = allocation.on_host() || allocation.managed() || allocation.ordinal == ordinal ||
                       (allocation.pool ? allocation.pool->peers.contains(ordinal)
                                        : current_context().peers.contains(allocation.ordinal));
  return reaches ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE;
}

// Of an address that the device does not know, each attribute is zero.
void get_pointer_attribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  const Allocation* found = allocation_at(pointer_of(address));
  const auto store = [&](auto result) { given(static_cast<decltype(result)*>(value)) = result; };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store(found && found->context ? handle_of(*found->context) : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store(found ? unsigned{found->on_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE} : 0U);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store(found ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return store(found && (found->on_host() || found->managed()) ? address : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
      return store(found ? found->id : 0);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return store(unsigned{found && found->managed()});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(found ? found->ordinal : int{CU_DEVICE_INVALID});
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
      return store(found ? found->begin : nullptr);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
      return store(found ? found->size : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
      return store(unsigned{found && found->copies_wait});
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return store(found && found->kind == Allocation::Kind::device);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return store(found != nullptr);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return store(found ? handle_types_of(*found) : 0U);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
      return store(false);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return store(found ? access_to(*found) : 0U);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return store(found && found->pool ? handle_of(*found->pool) : nullptr);
    default:
      fail(cudaErrorInvalidValue);
  }
}

}  // namespace

void api::cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  const Allocation* found = allocation_at(pointer_of(address));
  require(found && (attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || found->on_host() || found->managed()));
  get_pointer_attribute(value, attribute, address);
}

void api::cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  require(attributes && values);
  for (unsigned i = 0; i < count; ++i) get_pointer_attribute(values[i], attributes[i], address);
}

void api::cuPointerSetAttribute(const void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  Allocation* found = allocation_at(pointer_of(address));
  require(found && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  found->copies_wait = given(static_cast<const unsigned*>(value)) != 0;
}

}  // namespace cuferry::runtime
