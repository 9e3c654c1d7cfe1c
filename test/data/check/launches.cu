// Inline PTX, block sizes and names that the toolkit lacks.
#include <cuda_runtime.h>
#include <cudnn.h>                            // warns: missing-library
#include "/usr/local/cuda/include/cuda.h"     // warns: fixed-path
#include "warp.cuh"

#define LOAD(x, p) asm volatile("ld.global.cg.f32 %0, [%1];" : "=f"(x) : "l"(p))  // warns: inline-ptx

__global__ void plain() {
  unsigned id;
  asm("mov.u32 %0, %%laneid;" : "=r"(id));    // warns: inline-ptx
  __asm__ __volatile__("trap;");              // warns: inline-ptx
}
template <class T> __global__ void __launch_bounds__(512) bounded(T) {}

const int threads = 2 * 256;

void launch(int n, void** arguments) {
  plain<<<n, 256>>>();
  plain<<<n, 512>>>();                        // warns: launch-bound
  plain << <n, threads, 0 >> >();             // warns: launch-bound
  plain<<<n, 2048>>>();                       // warns: block-size
  plain<<<n, dim3(TILE, TILE)>>>();           // warns: launch-bound
  dim3 grid(n, n), block(8, 8, 8);
  plain<<<grid, block>>>();                   // warns: launch-bound
  dim3 braced{32, 16}, assigned = dim3(32, 9), members;
  plain<<<grid, braced>>>();                  // warns: launch-bound
  plain<<<grid, assigned>>>();                // warns: launch-bound idle-lanes
  members.x = 64;
  members.y = 8;
  plain<<<grid, members>>>();                 // warns: launch-bound
  cudaLaunchKernel((void*)plain, grid, block, arguments);  // warns: launch-bound
  cudaLaunchConfig_t configuration = {};
  configuration.blockDim = dim3(512);         // warns: launch-bound
  cudaLaunchKernelEx(&configuration, plain);
  bounded<int><<<n, 512>>>(0);
  bounded<<<n, 1024>>>(0);                    // warns: block-size
  plain<<<n, 32>>>();                         // warns: idle-lanes
  plain<<<n, dim3(32, 3)>>>();                // warns: idle-lanes
  plain<<<1, 1>>>();
  int chosen = 1024;
  chosen /= n;
  plain<<<n, chosen>>>();

  cudnnHandle_t handle;                       // warns: missing-api
  cudnnCreate(&handle);                       // warns: missing-api
  cudaGraphicsGLRegisterBuffer(0, 0, 0);      // warns: missing-api
  cudaError_t cudaStatus(cudaDeviceSynchronize());
  cudaOwnFunction(cudaOwnMacro(1));
  cudaCheck(cudaStatus);
}
