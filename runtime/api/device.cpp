// The runtime API's functions for the device as a whole. There is one device, so it has no peers.
#include <cstring>

#include "runtime/api/context.hpp"

namespace cuferry::runtime {
namespace {

constexpr char bus_id[] = "0000:00:00.0";
constexpr std::size_t max_stack_bytes = 512 << 10;

std::atomic<std::size_t>& limit_of(Context& context, cudaLimit limit) {
  require(static_cast<std::size_t>(limit) < context.session->limits.size());
  return context.session->limits[limit];
}

}  // namespace

void api::cudaDriverGetVersion(int* version) { given(version) = CUDA_VERSION; }

void api::cudaRuntimeGetVersion(int* version) { given(version) = CUDART_VERSION; }

void api::cudaGetDeviceCount(int* count) {
  given(count) = 0;
  initialize();
  *count = 1;
}

void api::cudaGetDevice(int* ordinal) { given(ordinal) = 0; }

void api::cudaSetDevice(int ordinal) {
  require_device(ordinal);
  make_current(primary_context());
  current_context();
}

void api::cudaInitDevice(int ordinal, unsigned device_flags, unsigned flags) {
  require_device(ordinal);
  require(flags <= cudaInitDeviceFlagsAreValid);
  if (flags) api::cudaSetDeviceFlags(device_flags);
  primary_context().start();
}

void api::cudaChooseDevice(int* ordinal, const cudaDeviceProp* wanted) {
  require(wanted != nullptr);
  given(ordinal) = 0;
}

void api::cudaSetValidDevices(int* ordinals, int count) {
  require(count == 0 || (count == 1 && ordinals));
  if (count) require_device(*ordinals);
}

void api::cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  require_device(ordinal);
  given(properties) = device().properties();
}

void api::cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal) {
  require_device(ordinal);
  const auto found = device().attribute(attribute);
  require(found.has_value());
  given(value) = *found;
}

void api::cudaDeviceGetPCIBusId(char* text, int length, int ordinal) {
  require_device(ordinal);
  require(text && length > 0);
  std::snprintf(text, length, "%s", bus_id);
}

void api::cudaDeviceGetByPCIBusId(int* ordinal, const char* text) {
  // The domain and the function may be left out.
  require(text && std::strchr(text, ':'));
  require(text[std::strspn(text, "0:.")] == '\0', cudaErrorInvalidDevice);
  given(ordinal) = 0;
}

void api::cudaSetDeviceFlags(unsigned flags) { api::cuDevicePrimaryCtxSetFlags(0, flags & ~cudaDeviceMapHost); }

void api::cudaGetDeviceFlags(unsigned* flags) { given(flags) = current_context().flags | cudaDeviceMapHost; }

void api::cudaDeviceSynchronize() { current_context().synchronize(); }

void api::cudaDeviceReset() {
  primary_context().stop();
  primary_context().flags = 0;
}

void api::cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  Context& context = healthy_context();
  context.synchronize();
  if (limit == cudaLimitStackSize) require(value <= max_stack_bytes);
  if (limit == cudaLimitMallocHeapSize) {
    require(!context.session->heap_in_use);
    require(value <= device().memory, cudaErrorMemoryAllocation);
  }
  limit_of(context, limit) = value;
}

void api::cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) { given(value) = limit_of(current_context(), limit); }

void api::cudaDeviceSetCacheConfig(cudaFuncCache config) {
  require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual);
  current_context().cache_config = config;
}

void api::cudaDeviceGetCacheConfig(cudaFuncCache* config) { given(config) = current_context().cache_config; }

// As on every GPU since Maxwell, the size of a bank is fixed.
void api::cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte);
}

void api::cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) { given(config) = cudaSharedMemBankSizeFourByte; }

void api::cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = greatest_priority;
}

// No part of the cache persists, so there is nothing to reset.
void api::cudaCtxResetPersistingL2Cache() { healthy_context(); }

void api::cudaDeviceCanAccessPeer(int* can, int ordinal, int peer) {
  require_device(ordinal);
  require_device(peer);
  given(can) = 0;
}

void api::cudaDeviceEnablePeerAccess(int peer, unsigned) {
  fail(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

void api::cudaDeviceDisablePeerAccess(int peer) {
  fail(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}

void api::cudaDeviceGetP2PAttribute(int*, cudaDeviceP2PAttr, int, int) { fail(cudaErrorInvalidDevice); }

// With no profiler attached these only start the context, as NVIDIA's do.
void api::cudaProfilerStart() { current_context(); }

void api::cudaProfilerStop() { current_context(); }

void api::cudaThreadSynchronize() { api::cudaDeviceSynchronize(); }

void api::cudaThreadExit() { api::cudaDeviceReset(); }

void api::cudaThreadSetLimit(cudaLimit limit, std::size_t value) { api::cudaDeviceSetLimit(limit, value); }

void api::cudaThreadGetLimit(std::size_t* value, cudaLimit limit) { api::cudaDeviceGetLimit(value, limit); }

void api::cudaThreadSetCacheConfig(cudaFuncCache config) { api::cudaDeviceSetCacheConfig(config); }

void api::cudaThreadGetCacheConfig(cudaFuncCache* config) { api::cudaDeviceGetCacheConfig(config); }

}  // namespace cuferry::runtime
