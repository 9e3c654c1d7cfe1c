// nvcc:
// Functions that clang's headers lack or get wrong, and runtime calls in the form that CUDA 12 has.
#include "expect.cuh"

__global__ void run(int *out, double zero, long huge) {
  out[0] = isnan(nan("")) && isnan(nanf(""));
  out[1] = __signbit(-zero) != 0;
  out[2] = scalbln(zero, huge) == 0 && scalblnf(zero, huge) == 0 && isinf(scalbln(1 / zero, -huge));
  out[3] = double2int(dadd(zero, 1.75));
  int *object = new int(1);
  out[4] = *(volatile int *)object;
  delete object;
}

int main() {
  int *out = results();
  EXPECT(cudaMemAdvise(out, 64, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId), cudaSuccess);
  EXPECT(cudaMemPrefetchAsync(out, 64, 0), cudaSuccess);
  run<<<1, 1>>>(out, 0, 1L << 40);
  EXPECT(cudaThreadSynchronize(), cudaSuccess);
  finish_kernels();
  for (int i = 0; i < 5; ++i) EXPECT(out[i], 1);

  cudaGraph_t graph;
  cudaGraphNode_t nodes[2], found = nullptr;
  size_t count = 1;
  cudaGraphCreate(&graph, 0);
  for (cudaGraphNode_t &node : nodes) cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
  EXPECT(cudaGraphAddDependencies(graph, nodes, nodes + 1, 1), cudaSuccess);
  EXPECT(cudaGraphNodeGetDependencies(nodes[1], &found, &count), cudaSuccess);
  EXPECT(found == nodes[0], true);
  EXPECT(cudaGraphRemoveDependencies(graph, nodes, nodes + 1, 1), cudaSuccess);
  EXPECT(cudaGraphGetEdges(graph, nullptr, nullptr, &count), cudaSuccess);
  EXPECT(count, 0);
  return verdict();
}
