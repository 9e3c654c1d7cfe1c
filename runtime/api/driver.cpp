// The driver API's functions for devices, kernels, streams and events. Most are the runtime API's under another
// name: the call's kind decides how its context is found and how its error is numbered.
#include "runtime/api/module.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/include/cuda_runtime.h"

namespace cuferry::runtime {

void api::cuInit(unsigned flags) {
  require(flags == 0);
  initialize();
}

void api::cuDriverGetVersion(int* version) { api::cudaDriverGetVersion(version); }

void api::cuDeviceGetCount(int* count) { api::cudaGetDeviceCount(count); }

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

void api::cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice ordinal) {
  api::cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), ordinal);
}

void api::cuDeviceComputeCapability(int* major, int* minor, CUdevice ordinal) {
  api::cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, ordinal);
  api::cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, ordinal);
}

void api::cuDeviceGetPCIBusId(char* text, int length, CUdevice ordinal) {
  api::cudaDeviceGetPCIBusId(text, length, ordinal);
}

void api::cuDeviceGetByPCIBusId(CUdevice* ordinal, const char* text) { api::cudaDeviceGetByPCIBusId(ordinal, text); }

void api::cuDeviceCanAccessPeer(int* can, CUdevice ordinal, CUdevice peer) {
  api::cudaDeviceCanAccessPeer(can, ordinal, peer);
}

void api::cuCtxDetach(CUcontext context) { api::cuCtxDestroy(context); }

void api::cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  api::cudaDeviceEnablePeerAccess(find<Context>(peer)->ordinal, flags);
}

void api::cuCtxDisablePeerAccess(CUcontext peer) { api::cudaDeviceDisablePeerAccess(find<Context>(peer)->ordinal); }

void api::cuProfilerStart() { api::cudaProfilerStart(); }

void api::cuProfilerStop() { api::cudaProfilerStop(); }

void api::cuCtxSynchronize() { api::cudaDeviceSynchronize(); }

void api::cuCtxSetLimit(CUlimit limit, std::size_t value) {
  api::cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value);
}

void api::cuCtxGetLimit(std::size_t* value, CUlimit limit) {
  api::cudaDeviceGetLimit(value, static_cast<cudaLimit>(limit));
}

void api::cuCtxSetCacheConfig(CUfunc_cache config) {
  api::cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(config));
}

void api::cuCtxGetCacheConfig(CUfunc_cache* config) {
  given(config) = static_cast<CUfunc_cache>(current_context().cache_config);
}

void api::cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  api::cudaDeviceGetStreamPriorityRange(least, greatest);
}

void api::cuKernelGetFunction(CUfunction* function, CUkernel kernel) { api::cudaGetFuncBySymbol(function, kernel); }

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

void api::cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                      std::size_t shared_bytes) {
  api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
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

void api::cuLaunchHostFunc(CUstream stream, CUhostFn function, void* user_data) {
  api::cudaLaunchHostFunc(stream, function, user_data);
}

void api::cuStreamCreate(CUstream* stream, unsigned flags) { api::cudaStreamCreateWithFlags(stream, flags); }

void api::cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  api::cudaStreamCreateWithPriority(stream, flags, priority);
}

void api::cuStreamDestroy(CUstream stream) { api::cudaStreamDestroy(stream); }

void api::cuStreamGetFlags(CUstream stream, unsigned* flags) { api::cudaStreamGetFlags(stream, flags); }

void api::cuStreamGetPriority(CUstream stream, int* priority) { api::cudaStreamGetPriority(stream, priority); }

void api::cuStreamGetId(CUstream stream, unsigned long long* id) { api::cudaStreamGetId(stream, id); }

void api::cuStreamGetCtx(CUstream stream, CUcontext* context) {
  given(context) = handle_of(*find_stream(stream)->context);
}

void api::cuStreamQuery(CUstream stream) { api::cudaStreamQuery(stream); }

void api::cuStreamSynchronize(CUstream stream) { api::cudaStreamSynchronize(stream); }

void api::cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  api::cudaStreamWaitEvent(stream, event, flags);
}

void api::cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* user_data, unsigned flags) {
  require(callback && flags == 0);
  add_callback(stream, [=](cudaError_t fault) { callback(stream, static_cast<CUresult>(fault), user_data); });
}

void api::cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  api::cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode));
}

void api::cuStreamEndCapture(CUstream stream, CUgraph* graph) { api::cudaStreamEndCapture(stream, graph); }

void api::cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  cudaStreamCaptureStatus found{};
  api::cudaStreamIsCapturing(stream, &found);
  given(status) = static_cast<CUstreamCaptureStatus>(found);
}

void api::cuEventCreate(CUevent* event, unsigned flags) { api::cudaEventCreateWithFlags(event, flags); }

void api::cuEventDestroy(CUevent event) { api::cudaEventDestroy(event); }

void api::cuEventRecord(CUevent event, CUstream stream) { api::cudaEventRecord(event, stream); }

void api::cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  api::cudaEventRecordWithFlags(event, stream, flags);
}

void api::cuEventQuery(CUevent event) { api::cudaEventQuery(event); }

void api::cuEventSynchronize(CUevent event) { api::cudaEventSynchronize(event); }

void api::cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  api::cudaEventElapsedTime(milliseconds, start, end);
}

void api::cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  api::cudaGraphInstantiate(executable, graph, flags);
}

void api::cuGraphLaunch(CUgraphExec executable, CUstream stream) { api::cudaGraphLaunch(executable, stream); }

void api::cuGraphExecDestroy(CUgraphExec executable) { api::cudaGraphExecDestroy(executable); }

void api::cuGraphDestroy(CUgraph graph) { api::cudaGraphDestroy(graph); }

}  // namespace cuferry::runtime
