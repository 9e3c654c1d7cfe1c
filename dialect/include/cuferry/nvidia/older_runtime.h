// Runtime calls as they were before CUDA 13 changed or removed them, so that source written for CUDA 12 still builds.
// As templates, they give way to a program's own definitions.
#pragma once
#pragma clang system_header

#if CUDART_VERSION >= 13000 && __cplusplus >= 201103L

#define __CUFERRY_OLDER \
  template <int = 0>    \
  static inline cudaError_t

static inline cudaMemLocation __cuferry_location(int __device) {
  cudaMemLocation __location{};
  __location.type = __device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  __location.id = __device == cudaCpuDeviceId ? 0 : __device;
  return __location;
}

__CUFERRY_OLDER cudaMemAdvise(const void* __pointer, size_t __size, cudaMemoryAdvise __advice, int __device) {
  return ::cudaMemAdvise(__pointer, __size, __advice, __cuferry_location(__device));
}
__CUFERRY_OLDER cudaMemPrefetchAsync(const void* __pointer, size_t __size, int __device, cudaStream_t __stream = 0) {
  return ::cudaMemPrefetchAsync(__pointer, __size, __cuferry_location(__device), 0, __stream);
}

#ifndef cudaThreadSynchronize
__CUFERRY_OLDER cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
#endif
#ifndef cudaThreadExit
__CUFERRY_OLDER cudaThreadExit() { return cudaDeviceReset(); }
#endif

// These have since gained a parameter for the data of edges.
__CUFERRY_OLDER cudaGraphAddDependencies(cudaGraph_t __graph, const cudaGraphNode_t* __from,
                                         const cudaGraphNode_t* __to, size_t __count) {
  return ::cudaGraphAddDependencies(__graph, __from, __to, nullptr, __count);
}
__CUFERRY_OLDER cudaGraphRemoveDependencies(cudaGraph_t __graph, const cudaGraphNode_t* __from,
                                            const cudaGraphNode_t* __to, size_t __count) {
  return ::cudaGraphRemoveDependencies(__graph, __from, __to, nullptr, __count);
}
__CUFERRY_OLDER cudaGraphGetEdges(cudaGraph_t __graph, cudaGraphNode_t* __from, cudaGraphNode_t* __to,
                                  size_t* __count) {
  return ::cudaGraphGetEdges(__graph, __from, __to, nullptr, __count);
}
__CUFERRY_OLDER cudaGraphNodeGetDependencies(cudaGraphNode_t __node, cudaGraphNode_t* __nodes, size_t* __count) {
  return ::cudaGraphNodeGetDependencies(__node, __nodes, nullptr, __count);
}
__CUFERRY_OLDER cudaGraphNodeGetDependentNodes(cudaGraphNode_t __node, cudaGraphNode_t* __nodes, size_t* __count) {
  return ::cudaGraphNodeGetDependentNodes(__node, __nodes, nullptr, __count);
}
__CUFERRY_OLDER cudaGraphAddNode(cudaGraphNode_t* __node, cudaGraph_t __graph, const cudaGraphNode_t* __dependencies,
                                 size_t __count, cudaGraphNodeParams* __parameters) {
  return ::cudaGraphAddNode(__node, __graph, __dependencies, nullptr, __count, __parameters);
}

#undef __CUFERRY_OLDER

#endif
