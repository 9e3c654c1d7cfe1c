// nvcc:
// only: cpu (NVIDIA's runtime may crash on these, and CUDA 13 has removed the old names)
// Handles and pointers that are stale, foreign or made up are errors; removed functions still work.
#include "expect.h"

__global__ void nothing() {}

int main() {
  cudaStream_t stream;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&event));
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
  OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  FAILS(cudaStreamSynchronize(reinterpret_cast<cudaStream_t>(event)), cudaErrorInvalidResourceHandle);
  FAILS(cudaEventQuery(reinterpret_cast<cudaEvent_t>(&event)), cudaErrorInvalidResourceHandle);
  FAILS(cudaFreeArray(reinterpret_cast<cudaArray_t>(12345)), cudaErrorInvalidResourceHandle);
  FAILS(cudaDestroyTextureObject(12345), cudaErrorInvalidValue);

  OK(cudaStreamDestroy(stream));
  OK(cudaGraphDestroy(graph));
  FAILS(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle);
  FAILS(cudaLaunchKernel(nothing, 1, 1, nullptr, 0, stream), cudaErrorInvalidResourceHandle);
  FAILS(cudaGraphDestroyNode(node), cudaErrorInvalidValue);

  int *device = device_array<int>(1), host = 0;
  FAILS(cudaMemcpy(device, reinterpret_cast<void*>(0x1000), 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  OK(cudaFree(device));
  FAILS(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);

  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  CHECK(properties.clockRate > 0 && properties.deviceOverlap && properties.computeMode == cudaComputeModeDefault);
  OK(cudaThreadSynchronize());
  OK(cudaThreadExit());
  FAILS(cudaEventRecord(event), cudaErrorInvalidResourceHandle);
  FAILS(cudaGraphLaunch(executable, 0), cudaErrorInvalidValue);
  return verdict();
}
