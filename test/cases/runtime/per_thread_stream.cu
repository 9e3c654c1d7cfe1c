// nvcc: --default-stream per-thread
// With this option stream 0 is the thread's own, in launches, copies and capture.
#include <thread>

#include "expect.h"

__global__ void exchange(volatile int* flag, int awaited, int value) {
  while (*flag != awaited) {
  }
  *flag = value;
}

int main() {
  int* flag = device_array<int>(1);
  exchange<<<1, 1>>>(flag, 1, 2);
  std::thread([=] {
    EXPECT(fetch(flag), 0);
    exchange<<<1, 1>>>(flag, 0, 1);
    OK(cudaStreamSynchronize(0));
  }).join();
  EXPECT(fetch(flag), 2);

  cudaGraph_t graph;
  size_t nodes = 0;
  OK(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(flag, 0, 4));
  exchange<<<1, 1>>>(flag, 0, 3);
  OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes, 2);
  return verdict();
}
