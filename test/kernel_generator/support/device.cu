// Runs a kernel through the CUDA runtime.
#include "test.h"

const char* execute(const Test& test, const Launch& launch, const U* input, U* memory) {
  const size_t input_bytes = 2 * reach * sizeof(U), bytes = (test.out_words + test.zero_words) * sizeof(U);
  U *in = nullptr, *out = nullptr;
  cudaMalloc(&in, input_bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, input, input_bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(out, memory, bytes, cudaMemcpyHostToDevice);
  const dim3 grid(launch.grid_x, launch.grid_y, launch.grid_z), block(launch.block_x, launch.block_y, launch.block_z);
  test.kernel<<<grid, block, dynamic_shared_bytes>>>(in + reach, out, out + test.out_words, launch.n, launch.big);
  cudaMemcpy(memory, out, bytes, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  const cudaError_t error = cudaGetLastError();
  return error == cudaSuccess ? nullptr : cudaGetErrorName(error);
}
