// The runtime API's functions for a device as a whole, and for its peers.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/api/context.hpp"

namespace cuferry::runtime {
namespace {

constexpr std::size_t max_stack_bytes = 512 << 10;

std::atomic<std::size_t>& limit_of(Context& context, cudaLimit limit) {
  require(static_cast<std::size_t>(limit) < context.session->limits.size());
  return context.session->limits[limit];
}

// DOMAIN:BUS:DEVICE.FUNCTION, in which the domain and the function may be left out.
Device::BusAddress parse_bus_address(const char* text) {
  const auto colons = std::ranges::count(std::string_view(text), ':');
  require(colons == 1 || colons == 2);
  const auto next = [&] {
    char* end = nullptr;
    const int number = std::strtol(text, &end, 16);
    require(end != text, cudaErrorInvalidDevice);
    text = end + (*end != '\0');
    return number;
  };
  const Device::BusAddress address{colons == 2 ? next() : 0, next(), next()};
  require(*text == '\0' || next() == 0, cudaErrorInvalidDevice);
  return address;
}

}  // namespace

void api::cudaDriverGetVersion(int* version) { given(version) = CUDA_VERSION; }

void api::cudaRuntimeGetVersion(int* version) { given(version) = CUDART_VERSION; }

void api::cudaGetDeviceCount(int* count) {
  given(count) = 0;
  initialize();
  *count = platform().device_count();
}

void api::cudaGetDevice(int* ordinal) { given(ordinal) = current_ordinal(); }

void api::cudaSetDevice(int ordinal) {
  make_current(primary_context(ordinal));
  current_context();
}

void api::cudaInitDevice(int ordinal, unsigned device_flags, unsigned flags) {
  require_device(ordinal);
  require(flags <= cudaInitDeviceFlagsAreValid);
  if (flags) api::cuDevicePrimaryCtxSetFlags(ordinal, device_flags & ~cudaDeviceMapHost);
  primary_context(ordinal).start();
}

void api::cudaChooseDevice(int* ordinal, const cudaDeviceProp* wanted) {
  require(wanted != nullptr);
  const auto merit = [&](int candidate) {
    const Device& found = device(candidate);
    return (found.memory >= wanted->totalGlobalMem) + (found.processors >= wanted->multiProcessorCount) +
           (found.name.compare(0, std::string::npos, wanted->name, strnlen(wanted->name, sizeof wanted->name)) == 0);
  };
  given(ordinal) = 0;
  for (int candidate = 1; candidate < platform().device_count(); ++candidate) {
    if (merit(candidate) > merit(*ordinal)) *ordinal = candidate;
  }
}

void api::cudaSetValidDevices(int* ordinals, int count) {
  require(count == 0 || (count > 0 && count <= platform().device_count() && ordinals));
  for (const int ordinal : std::span(ordinals, count)) require_device(ordinal);
  if (count && this_thread().contexts.empty()) make_current(primary_context(*ordinals));
}

void api::cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  given(properties) = device(ordinal).properties();
}

void api::cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal) {
  const auto found = device(ordinal).attribute(attribute);
  require(found.has_value());
  given(value) = *found;
}

void api::cudaDeviceGetPCIBusId(char* text, int length, int ordinal) {
  const Device::BusAddress address = device(ordinal).bus;
  require(text && length > 0);
  std::snprintf(text, length, "%04X:%02X:%02X.0", address.domain, address.bus, address.device);
}

void api::cudaDeviceGetByPCIBusId(int* ordinal, const char* text) {
  const Device::BusAddress wanted = parse_bus_address(&given(text));
  int found = 0;
  while (device(found).bus != wanted) ++found;  // throws past the last one
  given(ordinal) = found;
}

void api::cudaSetDeviceFlags(unsigned flags) {
  api::cuDevicePrimaryCtxSetFlags(current_ordinal(), flags & ~cudaDeviceMapHost);
}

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
  require_device(peer);
  given(can) = std::ranges::count(device(ordinal).peers, peer);
}

void api::cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  Context& context = healthy_context();
  open_peer(context.ordinal, peer);
  require(flags == cudaPeerAccessDefault);
  require(context.peers.insert(peer).second, cudaErrorPeerAccessAlreadyEnabled);
}

void api::cudaDeviceDisablePeerAccess(int peer) {
  require_device(peer);
  require(current_context().peers.erase(peer), cudaErrorPeerAccessNotEnabled);
}

// Every link has the same rank, and none is promised to carry atomics.
void api::cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from, int to) {
  require(from != to, cudaErrorInvalidDevice);
  api::cudaDeviceCanAccessPeer(value, from, to);
  require(attribute >= cudaDevP2PAttrPerformanceRank && attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
  if (attribute == cudaDevP2PAttrPerformanceRank || attribute == cudaDevP2PAttrNativeAtomicSupported) *value = 0;
}

// Every device computes in double precision, so there is nothing to convert.
void api::cudaSetDoubleForDevice(double*) { current_context(); }

void api::cudaSetDoubleForHost(double*) { current_context(); }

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
