// The driver API's functions for devices, kernels, streams and events. The rest are the runtime API's under
// another name, by the table's mark `via`: a call's kind decides how its context is found and how its error is
// numbered.
#include "runtime/api/module.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/include/cuda_runtime.h"

namespace cuferry::runtime {

void api::cuInit(unsigned flags) {
  require(flags == 0);
  initialize();
}

void api::cuDeviceGet(CUdevice* handle, int ordinal) {
  require_device(ordinal);
  given(handle) = ordinal;
}

void api::cuDeviceGetName(char* name, int length, CUdevice ordinal) {
  require_device(ordinal);
  require(name && length > 0);
  std::snprintf(name, length, "%s", device(ordinal).name.c_str());
}

void api::cuDeviceGetUuid(CUuuid* uuid, CUdevice ordinal) { given(uuid) = device(ordinal).properties().uuid; }

void api::cuDeviceTotalMem(std::size_t* bytes, CUdevice ordinal) { given(bytes) = device(ordinal).memory; }

void api::cuDeviceComputeCapability(int* major, int* minor, CUdevice ordinal) {
  api::cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, ordinal);
  api::cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, ordinal);
}

void api::cuDeviceGetProperties(CUdevprop* properties, CUdevice ordinal) {
  const cudaDeviceProp p = device(ordinal).properties();
  given(properties) = {p.maxThreadsPerBlock,
                       {p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2]},
                       {p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]},
                       int(p.sharedMemPerBlock),
                       int(p.totalConstMem),
                       p.warpSize,
                       int(p.memPitch),
                       p.regsPerBlock,
                       p.clockRate,
                       int(p.textureAlignment)};
}

// A context always has the whole device.
void api::cuDeviceGetExecAffinitySupport(int* supported, CUexecAffinityType type, CUdevice ordinal) {
  require_device(ordinal);
  require(type == CU_EXEC_AFFINITY_TYPE_SM_COUNT);
  given(supported) = 0;
}

void api::cuDeviceGetDevResource(CUdevice ordinal, CUdevResource* resource, CUdevResourceType type) {
  const int processors = device(ordinal).processors;
  require(type == CU_DEV_RESOURCE_TYPE_SM, cudaErrorInvalidResourceType);
  given(resource) = {type};
  resource->sm.smCount = processors;
}

void api::cuCtxGetDevResource(CUcontext context, CUdevResource* resource, CUdevResourceType type) {
  api::cuDeviceGetDevResource(find<Context>(context)->ordinal, resource, type);
}

void api::cuStreamGetGreenCtx(CUstream stream, CUgreenCtx* green) {
  find_stream(stream);
  given(green) = nullptr;
}

void api::cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  api::cudaDeviceEnablePeerAccess(find<Context>(peer)->ordinal, flags);
}

void api::cuCtxDisablePeerAccess(CUcontext peer) { api::cudaDeviceDisablePeerAccess(find<Context>(peer)->ordinal); }

void api::cuCtxGetCacheConfig(CUfunc_cache* config) {
  given(config) = static_cast<CUfunc_cache>(current_context().cache_config);
}

void api::cuKernelGetFunction(CUfunction* function, CUkernel kernel) { api::cudaGetFuncBySymbol(function, kernel); }

void api::cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice ordinal) {
  require_device(ordinal);
  api::cudaFuncSetCacheConfig(kernel, static_cast<cudaFuncCache>(config));
}

void api::cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int ordinal) {
  api::cuKernelSetAttribute(static_cast<CUfunction_attribute>(attribute), value, kernel, ordinal);
}

// A function is loaded by the time that it has a handle.
void api::cuFuncLoad(CUfunction function) { find<Function>(function); }

void api::cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function) {
  api::cuFuncLoad(function);
  given(state) = CU_FUNCTION_LOADING_STATE_LOADED;
}

void api::cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  const cudaFuncAttributes& a = find<Function>(function)->attributes;
  const int values[CU_FUNC_ATTRIBUTE_MAX] = {a.maxThreadsPerBlock,
                                             int(a.sharedSizeBytes),
                                             int(a.constSizeBytes),
                                             int(a.localSizeBytes),
                                             a.numRegs,
                                             a.ptxVersion,
                                             a.binaryVersion,
                                             a.cacheModeCA,
                                             a.maxDynamicSharedSizeBytes,
                                             a.preferredShmemCarveout,
                                             a.clusterDimMustBeSet,
                                             a.requiredClusterWidth,
                                             a.requiredClusterHeight,
                                             a.requiredClusterDepth,
                                             a.nonPortableClusterSizeAllowed,
                                             a.clusterSchedulingPolicyPreference};
  require(static_cast<unsigned>(attribute) < std::size(values));
  given(value) = values[attribute];
}

void api::cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  api::cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value);
}

void api::cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  api::cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(config));
}

void api::cuFuncGetName(const char** name, CUfunction function) { api::cudaFuncGetName(name, function); }

void api::cuFuncGetParamInfo(CUfunction function, std::size_t index, std::size_t* offset, std::size_t* size) {
  api::cudaFuncGetParamInfo(function, index, offset, size);
}

void api::cuOccupancyMaxPotentialBlockSize(int* grid, int* threads, CUfunction function,
                                           CUoccupancyB2DSize shared_bytes_of, std::size_t shared_bytes, int limit) {
  const auto resident_blocks = [&](int size) {
    int blocks = 0;
    api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, size,
                                                       shared_bytes_of ? shared_bytes_of(size) : shared_bytes);
    return blocks;
  };
  given(threads) = __cuferry_best_block_size(resident_blocks, find<Function>(function)->attributes.maxThreadsPerBlock,
                                             limit, device().warp_size);
  given(grid) = *threads ? resident_blocks(*threads) * device().processors : 0;
}

void api::cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* threads, CUfunction function,
                                                    CUoccupancyB2DSize shared_bytes_of, std::size_t shared_bytes,
                                                    int limit, unsigned flags) {
  require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  api::cuOccupancyMaxPotentialBlockSize(grid, threads, function, shared_bytes_of, shared_bytes, limit);
}

void api::cuStreamGetCtx(CUstream stream, CUcontext* context) {
  given(context) = handle_of(*find_stream(stream)->context);
}

void api::cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* user_data, unsigned flags) {
  require(callback && flags == 0);
  add_callback(stream, [=](cudaError_t fault) { callback(stream, static_cast<CUresult>(fault), user_data); });
}

void api::cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  api::cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode));
}

void api::cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  cudaStreamCaptureStatus found{};
  api::cudaStreamIsCapturing(stream, &found);
  given(status) = static_cast<CUstreamCaptureStatus>(found);
}

void api::cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  api::cudaGraphInstantiate(executable, graph, flags);
}

}  // namespace cuferry::runtime
