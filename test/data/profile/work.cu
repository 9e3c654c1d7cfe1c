// Known work for the profiler. The argument says how the program ends.
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

template <class T>
__global__ void scale(T* data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

__device__ long long nanoseconds() {
  long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void linger() {
  for (const long long start = nanoseconds(); nanoseconds() - start < 20000000;) {}
}

int main(int count, char** arguments) {
  const std::string ending = count > 1 ? arguments[1] : "0";
  static float host[1024];
  float *first, *second;
  cudaMalloc(&first, sizeof host);
  cudaMalloc(&second, sizeof host);
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  const int outer = nvtxRangePushA("whole \"run\"");
  const nvtxRangeId_t handed_over = nvtxRangeStartW(L"\u4e0a\u4f20");
  cudaMemcpy(first, host, sizeof host, cudaMemcpyDefault);
  std::thread([&] { nvtxRangeEnd(handed_over); }).join();
  cudaMemset(second, 0, 100);
  for (int round = 0; round < 3; ++round) {
    nvtxRangePushA("round");
    scale<<<4, 256>>>(first);
    cudaDeviceSynchronize();
    nvtxRangePop();
  }
  linger<<<1, 1, 0, stream>>>();
  nvtxMarkA("lingering");
  cudaMemcpyAsync(second, first, 2048, cudaMemcpyDeviceToDevice, stream);
  cudaMemcpy(host, second, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("depth %d\n", outer);
  std::fflush(stdout);
  if (ending == "abort") std::abort();
  if (ending == "wait") pause();
  nvtxRangePop();
  nvtxRangePop();
  _exit(std::stoi(ending));
}
