// Part of cuda_runtime.h: overloads for the newer functions of kernels, and for the signatures of other CUDA versions.
// They are static because each file may mean another stream by 0.
#pragma once

#include "runtime_typed_overloads.h"

#if __cplusplus >= 201103L
template <class... Parameters>
static inline cudaError_t __cuferry_launch_converted(const cudaLaunchConfig_t* config, const void* kernel,
                                                     Parameters... values) {
  void* arguments[] = {const_cast<void*>(::__cuferry_symbol(values))..., nullptr};
  return ::cudaLaunchKernelExC(config, kernel, arguments);
}
template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                                             Arguments&&... arguments) {
  return ::__cuferry_launch_converted<Parameters...>(config, (const void*)kernel,
                                                     static_cast<Arguments&&>(arguments)...);
}
#endif
template <class T>
static inline cudaError_t cudaFuncGetName(const char** name, T* kernel) {
  return ::cudaFuncGetName(name, (const void*)kernel);
}
template <class T>
static inline cudaError_t cudaGetKernel(cudaKernel_t* handle, T* kernel) {
  return ::cudaGetKernel(handle, (const void*)kernel);
}
template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, T* kernel, int blocks,
                                                                    int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void*)kernel, blocks, blockSize);
}

// CUDA 11's signatures

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                               cudaGraphNode_t* errorNode, char* log, size_t logSize) {
  if (errorNode) *errorNode = 0;
  if (log && logSize) *log = 0;
  return ::cudaGraphInstantiate(executable, graph, 0);
}
static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t* errorNode,
                                              cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t status = ::cudaGraphExecUpdate(executable, graph, &info);
  if (errorNode) *errorNode = info.errorNode;
  if (result) *result = info.result;
  return status;
}

// CUDA 13's signatures

static inline cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice,
                                        cudaMemLocation location) {
  return ::cudaMemAdvise_v2(pointer, size, advice, location);
}
static inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation location,
                                               unsigned int flags, cudaStream_t stream = 0) {
  return ::cudaMemPrefetchAsync_v2(pointer, size, location, flags, stream);
}
static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                           const cudaGraphEdgeData*, size_t count, cudaGraphNodeParams* description) {
  return ::cudaGraphAddNode(node, graph, after, count, description);
}
static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, const cudaGraphEdgeData*, size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, count);
}
static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to, const cudaGraphEdgeData*,
                                                      size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, count);
}
static inline cudaError_t __cuferry_plain_edges(cudaError_t status, cudaGraphEdgeData* edges, const size_t* count) {
  for (size_t i = 0; status == cudaSuccess && edges && i < *count; ++i) edges[i] = cudaGraphEdgeData();
  return status;
}
static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                            cudaGraphEdgeData* edges, size_t* count) {
  return ::__cuferry_plain_edges(::cudaGraphGetEdges(graph, from, to, count), edges, count);
}
static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       cudaGraphEdgeData* edges, size_t* count) {
  return ::__cuferry_plain_edges(::cudaGraphNodeGetDependencies(node, nodes, count), edges, count);
}
static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                         cudaGraphEdgeData* edges, size_t* count) {
  return ::__cuferry_plain_edges(::cudaGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                                   size_t* count) {
  if (edges) *edges = 0;
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, after, count);
}
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                              const cudaGraphEdgeData*, size_t count,
                                                              unsigned int flags) {
  return ::cudaStreamUpdateCaptureDependencies(stream, after, count, flags);
}
