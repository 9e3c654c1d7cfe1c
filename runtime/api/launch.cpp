// Launches of every form, and what can be asked and set about a kernel.
#include <algorithm>
#include <cstring>

#include "runtime/api/registry.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/api/texture_references.hpp"

namespace cuferry::runtime {
namespace {

void pack_arguments(Launch& launch, void** arguments) {
  for (const auto [offset, size] : launch.kernel->parameters) {
    require(arguments && *arguments);
    std::memcpy(launch.parameters.data() + offset, *arguments++, size);
  }
}

void copy_packed_arguments(Launch& launch, void** extra) {
  const void* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    require(*extra == CU_LAUNCH_PARAM_BUFFER_POINTER || *extra == CU_LAUNCH_PARAM_BUFFER_SIZE);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = extra[1];
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = static_cast<const std::size_t*>(extra[1]);
  }
  const auto& parameters = launch.kernel->parameters;
  if (parameters.empty()) return;
  const std::size_t needed = parameters.back().offset + parameters.back().size;
  require(buffer && size && *size >= needed);
  std::memcpy(launch.parameters.data(), buffer, needed);
}

void launch(const void* kernel, const Geometry& geometry, void** arguments, void** extra, cudaStream_t handle) {
  const auto stream = find_healthy_stream(handle);
  stream->context->session->flush_output();
  enqueue(*stream, describe_launch(kernel, geometry, arguments, extra));
  limit_backlog(*stream);
}

void launch_with_attributes(const cudaLaunchConfig_t& config, const void* kernel, void** arguments, void** extra) {
  require(config.attrs || config.numAttrs == 0);
  Geometry geometry{config.gridDim, config.blockDim, config.dynamicSmemBytes};
  std::vector<cudaEvent_t> events;
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    const cudaLaunchAttributeValue& value = attribute.val;
    // Those that are not named below only allow the device to schedule or cache differently.
    require(static_cast<unsigned>(attribute.id) <= cudaLaunchAttributePreferredSharedMemoryCarveout);
    require(attribute.id != cudaLaunchAttributeDeviceUpdatableKernelNode, cudaErrorNotSupported);
    if (attribute.id == cudaLaunchAttributeCooperative) geometry.cooperative = value.cooperative;
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      geometry.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    if (attribute.id == cudaLaunchAttributeProgrammaticEvent) events.push_back(value.programmaticEvent.event);
    if (attribute.id == cudaLaunchAttributeLaunchCompletionEvent) events.push_back(value.launchCompletionEvent.event);
  }
  launch(kernel, geometry, arguments, extra, config.stream);
  for (cudaEvent_t event : events) api::cudaEventRecord(event, config.stream);
}

// The blocks of a cluster, as the kernel or else the launch gives them. 0 if neither does.
unsigned cluster_blocks(const Function& function, const cudaLaunchConfig_t& config) {
  const cudaFuncAttributes& fixed = function.attributes;
  unsigned blocks = fixed.requiredClusterWidth * fixed.requiredClusterHeight * fixed.requiredClusterDepth;
  require(config.attrs || config.numAttrs == 0);
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id != cudaLaunchAttributeClusterDimension) continue;
    const auto [x, y, z] = attribute.val.clusterDim;
    require(!blocks || blocks == x * y * z, cudaErrorInvalidClusterSize);
    blocks = x * y * z;
  }
  return blocks;
}

unsigned resident_blocks_on_device(const void* kernel, const cudaLaunchConfig_t& config) {
  int blocks = 0;
  const dim3 block = config.blockDim;
  api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block.x * block.y * block.z,
                                                     config.dynamicSmemBytes);
  return blocks * device().processors;
}

cudaLaunchConfig_t runtime_config(const CUlaunchConfig& c) {
  static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
  return {{c.gridDimX, c.gridDimY, c.gridDimZ},
          {c.blockDimX, c.blockDimY, c.blockDimZ},
          c.sharedMemBytes,
          c.hStream,
          reinterpret_cast<cudaLaunchAttribute*>(c.attrs),
          c.numAttrs};
}

}  // namespace

KernelOperation describe_launch(const void* handle, Geometry geometry, void** arguments, void** extra) {
  const auto function = find_kernel(handle);
  const cudaFuncAttributes& attributes = function->attributes;
  KernelBounds bounds = function->kernel->bounds;
  bounds.cluster =
      dim3(attributes.requiredClusterWidth, attributes.requiredClusterHeight, attributes.requiredClusterDepth);
  device().admit(geometry, bounds, function->kernel->name.c_str(), attributes.maxDynamicSharedSizeBytes);
  require(!arguments || !extra);
  Launch launch{function->kernel, geometry, std::vector<std::byte>(function->kernel->parameter_bytes)};
  extra ? copy_packed_arguments(launch, extra) : pack_arguments(launch, arguments);
  return {std::move(launch), handle, function->references->bindings()};
}

void api::__cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  Thread& thread = this_thread();
  // The kernel's stub, which makes the launch, may be in a file with the other kind of default stream.
  if (!stream) stream = thread.call.per_thread_stream ? cudaStreamPerThread : cudaStreamLegacy;
  thread.configurations.push_back({grid, block, shared_bytes, stream});
}

void api::__cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, cudaStream_t* stream) {
  // The stub launches whatever this returns, so without a configuration it gets one that is refused.
  auto& stack = this_thread().configurations;
  const Thread::Configuration top = stack.empty() ? Thread::Configuration{0, 0, 0, nullptr} : stack.back();
  std::tie(*grid, *block, *shared_bytes, *stream) = std::tie(top.grid, top.block, top.shared_bytes, top.stream);
  require(!stack.empty(), cudaErrorMissingConfiguration);
  stack.pop_back();
}

void api::cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                           cudaStream_t stream) {
  launch(kernel, {grid, block, shared_bytes}, arguments, nullptr, stream);
}

void api::cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, cudaStream_t stream) {
  launch(kernel, {.grid = grid, .block = block, .shared_bytes = shared_bytes, .cooperative = true}, arguments, nullptr,
         stream);
}

void api::cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  launch_with_attributes(given(config), kernel, arguments, nullptr);
}

void api::cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                         unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                         void** extra) {
  launch(function, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes}, arguments, extra, stream);
}

void api::cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                    CUstream stream, void** arguments) {
  api::cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, arguments,
                                   shared_bytes, stream);
}

void api::cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  launch_with_attributes(runtime_config(given(config)), function, arguments, extra);
}

void api::cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  given(attributes) = find_kernel(kernel)->attributes;
}

void api::cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const auto function = find_kernel(kernel);
  cudaFuncAttributes& attributes = function->attributes;
  const auto set = [&](int& field, int least, long most) {
    require(value >= least && value <= most);
    field = value;
  };
  const int max_cluster_side = function->kernel->bounds.cluster.x ? -1 : INT_MAX;
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      return set(attributes.maxDynamicSharedSizeBytes, 0,
                 device().shared_per_block_opt_in - attributes.sharedSizeBytes);
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      return set(attributes.preferredShmemCarveout, cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared);
    case cudaFuncAttributeRequiredClusterWidth:
      return set(attributes.requiredClusterWidth, 0, max_cluster_side);
    case cudaFuncAttributeRequiredClusterHeight:
      return set(attributes.requiredClusterHeight, 0, max_cluster_side);
    case cudaFuncAttributeRequiredClusterDepth:
      return set(attributes.requiredClusterDepth, 0, max_cluster_side);
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      return set(attributes.nonPortableClusterSizeAllowed, 0, 1);
    case cudaFuncAttributeClusterSchedulingPolicyPreference:
      return set(attributes.clusterSchedulingPolicyPreference, 0, cudaClusterSchedulingPolicyLoadBalancing);
    default:
      fail(cudaErrorInvalidValue);
  }
}

void api::cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  find_kernel(kernel);
  require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual);
}

void api::cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config) {
  find_kernel(kernel);
  api::cudaDeviceSetSharedMemConfig(config);
}

void api::cudaFuncGetName(const char** name, const void* kernel) {
  given(name) = find_kernel(kernel)->kernel->name.c_str();
}

void api::cudaFuncGetParamInfo(const void* kernel, std::size_t index, std::size_t* offset, std::size_t* size) {
  const auto& parameters = find_kernel(kernel)->kernel->parameters;
  require(index < parameters.size());
  given(offset) = parameters[index].offset;
  if (size) *size = parameters[index].size;
}

void api::cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  given(function) = handle_of(*find_kernel(kernel));
}

void api::cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  given(handle) = static_cast<cudaKernel_t>(find_kernel(kernel)->handle);
}

void api::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                 std::size_t shared_bytes, unsigned flags) {
  const auto function = find_kernel(kernel);
  require(threads > 0 && flags <= cudaOccupancyDisableCachingOverride);
  const bool fits = shared_bytes <= std::size_t(function->attributes.maxDynamicSharedSizeBytes);
  given(blocks) = fits ? device().resident_blocks(function->kernel->bounds, threads, shared_bytes) : 0;
}

void api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                        std::size_t shared_bytes) {
  api::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes,
                                                              cudaOccupancyDefault);
}

void api::cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared_bytes, const void* kernel, int blocks,
                                                    int threads) {
  int most_blocks = 0;
  api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(&most_blocks, kernel, threads, 0);
  require(blocks > 0 && blocks <= most_blocks);
  const cudaFuncAttributes attributes = find_kernel(kernel)->attributes;
  given(shared_bytes) = std::min<std::size_t>(device().shared_per_processor / blocks - attributes.sharedSizeBytes,
                                              attributes.maxDynamicSharedSizeBytes);
}

void api::cudaOccupancyMaxPotentialClusterSize(int* size, const void* kernel, const cudaLaunchConfig_t* config) {
  const unsigned fixed = cluster_blocks(*find_kernel(kernel), {});
  const unsigned most = device().attribute(cudaDevAttrClusterLaunch).value_or(0) ? max_cluster_blocks : 1;
  given(size) = resident_blocks_on_device(kernel, given(config)) == 0 ? 0 : fixed ? fixed : most;
}

void api::cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel, const cudaLaunchConfig_t* config) {
  const unsigned blocks = cluster_blocks(*find_kernel(kernel), given(config));
  require(blocks > 0 && blocks <= max_cluster_blocks, cudaErrorInvalidClusterSize);
  // A cluster that can be launched is resident by itself, however few processors there are.
  const unsigned resident = resident_blocks_on_device(kernel, *config);
  given(clusters) = resident ? std::max(resident / blocks, 1U) : 0;
}

void api::cuOccupancyMaxPotentialClusterSize(int* size, CUfunction function, const CUlaunchConfig* config) {
  const cudaLaunchConfig_t converted = runtime_config(given(config));
  api::cudaOccupancyMaxPotentialClusterSize(size, function, &converted);
}

void api::cuOccupancyMaxActiveClusters(int* clusters, CUfunction function, const CUlaunchConfig* config) {
  const cudaLaunchConfig_t converted = runtime_config(given(config));
  api::cudaOccupancyMaxActiveClusters(clusters, function, &converted);
}

}  // namespace cuferry::runtime
