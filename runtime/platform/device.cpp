// One table gives both a device's attributes and its properties, so the two cannot disagree.
#include "runtime/platform/device.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <initializer_list>

#include <cuda.h>
#include "runtime/platform/error.hpp"

namespace cuferry::runtime {
namespace {

constexpr unsigned max_block_depth = 64;
constexpr unsigned max_grid_height = 65535;

// Calls `row(attribute, field of the properties, value)`. Attributes that are left out are 0.
template <class Row>
void each_execution_fact(const Device& device, cudaDeviceProp& p, Row row) {
  row(cudaDevAttrComputeCapabilityMajor, p.major, device.capability / 10);
  row(cudaDevAttrComputeCapabilityMinor, p.minor, device.capability % 10);
  row(cudaDevAttrMultiProcessorCount, p.multiProcessorCount, device.processors);
  row(cudaDevAttrClockRate, p.clockRate, device.clock_khz);
  row(cudaDevAttrWarpSize, p.warpSize, device.warp_size);
  row(cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock, device.threads_per_block);
  row(cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0], device.threads_per_block);
  row(cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1], device.threads_per_block);
  row(cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2], max_block_depth);
  row(cudaDevAttrMaxGridDimX, p.maxGridSize[0], INT_MAX);
  row(cudaDevAttrMaxGridDimY, p.maxGridSize[1], max_grid_height);
  row(cudaDevAttrMaxGridDimZ, p.maxGridSize[2], max_grid_height);
  row(cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor, device.threads_per_processor);
  row(cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor, device.blocks_per_processor);
  row(cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock, 65536);
  row(cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor, 65536);
  row(cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock, device.shared_per_block);
  row(cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin, device.shared_per_block_opt_in);
  row(cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor, device.shared_per_processor);
  row(cudaDevAttrSingleToDoublePrecisionPerfRatio, p.singleToDoublePrecisionPerfRatio, 2);
  row(cudaDevAttrConcurrentKernels, p.concurrentKernels, 1);
  row(cudaDevAttrGpuOverlap, p.deviceOverlap, 1);
  row(cudaDevAttrAsyncEngineCount, p.asyncEngineCount, 2);
  row(cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported, 1);
  row(cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported, 1);
  row(cudaDevAttrCooperativeLaunch, p.cooperativeLaunch, 1);
  row(cudaDevAttrPciDomainId, p.pciDomainID, device.bus.domain);
  row(cudaDevAttrPciBusId, p.pciBusID, device.bus.bus);
  row(cudaDevAttrPciDeviceId, p.pciDeviceID, device.bus.device);
  row(cudaDevAttrIntegrated, p.integrated, device.integrated);
  row(cudaDevAttrClusterLaunch, p.clusterLaunch, device.capability >= 90);
}

template <class Row>
void each_memory_fact(const Device& device, cudaDeviceProp& p, Row row) {
  row(cudaDevAttrTotalConstantMemory, p.totalConstMem, 65536);
  row(cudaDevAttrMaxPitch, p.memPitch, INT_MAX);
  row(cudaDevAttrTextureAlignment, p.textureAlignment, allocation_alignment);
  row(cudaDevAttrSurfaceAlignment, p.surfaceAlignment, allocation_alignment);
  row(cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment, texture_pitch_alignment);
  row(cudaDevAttrMemoryClockRate, p.memoryClockRate, device.memory_clock_khz);
  row(cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth, device.memory_bus_bits);
  row(cudaDevAttrL2CacheSize, p.l2CacheSize, device.cache_bytes);
  row(cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported, 1);
  row(cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported, 1);
  row(cudaDevAttrUnifiedAddressing, p.unifiedAddressing, 1);
  row(cudaDevAttrCanMapHostMemory, p.canMapHostMemory, 1);
  row(cudaDevAttrManagedMemory, p.managedMemory, 1);
  row(cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess, 1);
  row(cudaDevAttrHostNativeAtomicSupported, p.hostNativeAtomicSupported, device.host_atomics);
  row(cudaDevAttrHostRegisterSupported, p.hostRegisterSupported, 1);
  row(cudaDevAttrHostRegisterReadOnlySupported, p.hostRegisterReadOnlySupported, 1);
  row(cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem, device.pins_in_place);
  row(cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported, 1);
  row(cudaDevAttrMemoryPoolSupportedHandleTypes, p.memoryPoolSupportedHandleTypes,
      cudaMemHandleTypePosixFileDescriptor);
  row(cudaDevAttrIpcEventSupport, p.ipcEventSupported, 1);

  int no_field = 0;
  row(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, no_field, device.maps_memory);
  row(CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS, no_field, 1);
  row(CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR, no_field, 1);
  row(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, no_field, device.maps_memory);
  row(CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER, no_field, 1);
  row(cudaDevAttrMemSyncDomainCount, no_field, 1);
  row(cudaDevAttrNumaId, no_field, -1);
}

template <class Row>
void each_image_fact(cudaDeviceProp& p, Row row) {
  // The attributes of one limit's dimensions are numbered in a run.
  const auto run = [&](int attribute, int* field, std::initializer_list<int> values) {
    for (const int value : values) row(attribute++, *field++, value);
  };
  run(cudaDevAttrMaxTexture1DWidth, &p.maxTexture1D, {131072});
  run(cudaDevAttrMaxTexture1DMipmappedWidth, &p.maxTexture1DMipmap, {32768});
  run(cudaDevAttrMaxTexture1DLinearWidth, &p.maxTexture1DLinear, {1 << 28});
  run(cudaDevAttrMaxTexture1DLayeredWidth, p.maxTexture1DLayered, {32768, 2048});
  run(cudaDevAttrMaxTexture2DWidth, p.maxTexture2D, {131072, 65536});
  run(cudaDevAttrMaxTexture2DMipmappedWidth, p.maxTexture2DMipmap, {32768, 32768});
  run(cudaDevAttrMaxTexture2DLinearWidth, p.maxTexture2DLinear, {131072, 65000, 2097120});
  run(cudaDevAttrMaxTexture2DGatherWidth, p.maxTexture2DGather, {32768, 32768});
  run(cudaDevAttrMaxTexture2DLayeredWidth, p.maxTexture2DLayered, {32768, 32768, 2048});
  run(cudaDevAttrMaxTexture3DWidth, p.maxTexture3D, {16384, 16384, 16384});
  run(cudaDevAttrMaxTexture3DWidthAlt, p.maxTexture3DAlt, {8192, 8192, 32768});
  run(cudaDevAttrMaxTextureCubemapWidth, &p.maxTextureCubemap, {32768});
  run(cudaDevAttrMaxTextureCubemapLayeredWidth, p.maxTextureCubemapLayered, {32768, 2046});
  run(cudaDevAttrMaxSurface1DWidth, &p.maxSurface1D, {32768});
  run(cudaDevAttrMaxSurface1DLayeredWidth, p.maxSurface1DLayered, {32768, 2048});
  run(cudaDevAttrMaxSurface2DWidth, p.maxSurface2D, {131072, 65536});
  run(cudaDevAttrMaxSurface2DLayeredWidth, p.maxSurface2DLayered, {32768, 32768, 2048});
  run(cudaDevAttrMaxSurface3DWidth, p.maxSurface3D, {16384, 16384, 16384});
  run(cudaDevAttrMaxSurfaceCubemapWidth, &p.maxSurfaceCubemap, {32768});
  run(cudaDevAttrMaxSurfaceCubemapLayeredWidth, p.maxSurfaceCubemapLayered, {32768, 2046});
}

template <class Row>
void each_fact(const Device& device, cudaDeviceProp& properties, Row row) {
  each_execution_fact(device, properties, row);
  each_memory_fact(device, properties, row);
  each_image_fact(properties, row);
}

bool is_within(dim3 size, unsigned x, unsigned y, unsigned z) {
  return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}

std::uint64_t volume(dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

std::string demangled(const char* name) {
  char* readable = name[0] == '_' ? ::abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr;
  std::string result = readable ? readable : name;
  std::free(readable);
  return result;
}

void settle_cluster(Geometry& geometry, dim3 fixed) {
  dim3& cluster = geometry.cluster;
  if (fixed.x) {
    const bool agrees = !cluster.x || (cluster.x == fixed.x && cluster.y == fixed.y && cluster.z == fixed.z);
    require(agrees, cudaErrorInvalidClusterSize);
    cluster = fixed;
  }
  if (!cluster.x) cluster = dim3{};
  const dim3 grid = geometry.grid;
  require(is_within(cluster, grid.x, grid.y, grid.z) && volume(cluster) <= max_cluster_blocks,
          cudaErrorInvalidClusterSize);
  require(grid.x % cluster.x == 0 && grid.y % cluster.y == 0 && grid.z % cluster.z == 0, cudaErrorInvalidClusterSize);
}

}  // namespace

int Device::max_threads(const KernelBounds& kernel) const {
  return kernel.threads ? std::min<int>(kernel.threads, threads_per_block) : threads_per_block;
}

int Device::resident_blocks(const KernelBounds& kernel, int threads, std::size_t dynamic_shared_bytes) const {
  if (threads > max_threads(kernel) || dynamic_shared_bytes > std::size_t(shared_per_block_opt_in)) return 0;
  if (kernel.resident_blocks) return kernel.resident_blocks(threads, dynamic_shared_bytes);
  const int whole_warps = (threads + warp_size - 1) / warp_size * warp_size;
  const int shared = std::max<int>(1, kernel.static_shared_bytes + dynamic_shared_bytes);
  return std::min({blocks_per_processor, threads_per_processor / whole_warps, shared_per_processor / shared});
}

std::optional<int> Device::attribute(int which) const {
  if (which < cudaDevAttrMaxThreadsPerBlock || which >= cudaDevAttrMax) return std::nullopt;
  int found = 0;
  cudaDeviceProp unused;
  each_fact(*this, unused, [&](int attribute, auto&, int value) {
    if (attribute == which) found = value;
  });
  return found;
}

cudaDeviceProp Device::properties() const {
  cudaDeviceProp properties{};
  name.copy(properties.name, sizeof properties.name - 1);
  uuid.copy(properties.uuid.bytes, sizeof properties.uuid.bytes);
  properties.totalGlobalMem = memory;
  each_fact(*this, properties, [](int, auto& field, int value) { field = value; });
  return properties;
}

void Device::admit(Geometry& geometry, const KernelBounds& kernel, const char* kernel_name,
                   std::size_t max_dynamic_shared) const {
  require(is_within(geometry.grid, INT_MAX, max_grid_height, max_grid_height), cudaErrorInvalidConfiguration);
  require(is_within(geometry.block, threads_per_block, threads_per_block, max_block_depth),
          cudaErrorInvalidConfiguration);
  const int threads = volume(geometry.block);
  require(threads <= threads_per_block, cudaErrorInvalidConfiguration);
  if (threads > max_threads(kernel) && kernel.threads_by_default) {
    const std::string count = std::to_string(threads);
    fail(cudaErrorLaunchOutOfResources, "a block of " + count + " threads exceeds the launch bounds (" +
                                            std::to_string(kernel.threads) + ") of kernel " + demangled(kernel_name) +
                                            ": add __launch_bounds__(" + count +
                                            ") to the kernel, or compile with --gpu-max-threads-per-block=" + count);
  }
  require(threads <= max_threads(kernel));
  require(geometry.shared_bytes <= max_dynamic_shared);
  settle_cluster(geometry, kernel.cluster);
  if (geometry.cooperative) {
    const std::uint64_t resident = processors * resident_blocks(kernel, threads, geometry.shared_bytes);
    require(volume(geometry.grid) <= resident, cudaErrorCooperativeLaunchTooLarge);
  }
}

}  // namespace cuferry::runtime
