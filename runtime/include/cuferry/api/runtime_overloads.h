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
template <class T>
static inline cudaError_t cudaOccupancyMaxActiveClusters(int* answer, T* kernel, const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxActiveClusters(answer, (const void*)kernel, config);
}
template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int* answer, T* kernel,
                                                               const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxPotentialClusterSize(answer, (const void*)kernel, config);
}

// Typed pointers and symbols

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T& symbol, const void* from,
                                                               size_t size, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, ::__cuferry_symbol(symbol), from, size, offset, kind);
}
template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const T& symbol,
                                                                 size_t size, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, ::__cuferry_symbol(symbol), size, offset, kind);
}
template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                                   const T& symbol, const void* from, size_t size,
                                                                   size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, ::__cuferry_symbol(symbol), from, size, offset,
                                                    kind);
}
template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                                     void* to, const T& symbol, size_t size,
                                                                     size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, ::__cuferry_symbol(symbol), size, offset,
                                                      kind);
}
template <class T>
static inline cudaError_t cudaLibraryGetGlobal(T** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return ::cudaLibraryGetGlobal((void**)(void*)pointer, size, library, name);
}
template <class T>
static inline cudaError_t cudaLibraryGetManaged(T** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return ::cudaLibraryGetManaged((void**)(void*)pointer, size, library, name);
}
template <class T>
static inline cudaError_t cudaLibraryGetUnifiedFunction(T** function, cudaLibrary_t library, const char* name) {
  return ::cudaLibraryGetUnifiedFunction((void**)(void*)function, library, name);
}
template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T** to, U** from, size_t* sizes, size_t count,
                                               cudaMemcpyAttributes* attributes, size_t* starts, size_t attributeCount,
                                               size_t* failed, cudaStream_t stream) {
  return ::cudaMemcpyBatchAsync((void**)to, (void**)from, sizes, count, attributes, starts, attributeCount, failed,
                                stream);
}
template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T** to, U** from, size_t* sizes, size_t count,
                                               cudaMemcpyAttributes attributes, size_t* failed, cudaStream_t stream) {
  size_t start = 0;
  return ::cudaMemcpyBatchAsync((void**)to, (void**)from, sizes, count, &attributes, &start, 1, failed, stream);
}
template <class T>
static inline void __cuferry_delete(void* object) {
  delete static_cast<T*>(object);
}
template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, T* owned, unsigned int references,
                                               unsigned int flags) {
  return ::cudaUserObjectCreate(object, owned, ::__cuferry_delete<T>, references, flags);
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
                                           const cudaGraphEdgeData* edges, size_t count,
                                           cudaGraphNodeParams* description) {
  return ::cudaGraphAddNode_v2(node, graph, after, edges, count, description);
}
static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                                   size_t count) {
  return ::cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}
static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                                      size_t count) {
  return ::cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}
static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                            cudaGraphEdgeData* edges, size_t* count) {
  return ::cudaGraphGetEdges_v2(graph, from, to, edges, count);
}
static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       cudaGraphEdgeData* edges, size_t* count) {
  return ::cudaGraphNodeGetDependencies_v2(node, nodes, edges, count);
}
static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                         cudaGraphEdgeData* edges, size_t* count) {
  return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                                   size_t* count) {
  return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, after, edges, count);
}
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                              const cudaGraphEdgeData* edges, size_t count,
                                                              unsigned int flags) {
  return ::cudaStreamUpdateCaptureDependencies_v2(stream, after, edges, count, flags);
}
