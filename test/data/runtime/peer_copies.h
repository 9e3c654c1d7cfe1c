// Copies from device 0 to device 1, behind slow work of the first and ahead of work of the second.
#pragma once

#include <cuda_runtime.h>
#include <unistd.h>

// Returns a bit for each form of copy that did not keep its place.
static int misordered_peer_copies(int caller) {
  int *blocks[2], *seen, wrong = 0;
  cudaStream_t streams[2];
  for (int device = 0; device < 2; ++device) {
    cudaSetDevice(device);
    cudaMalloc(&blocks[device], sizeof(int));
    cudaStreamCreateWithFlags(&streams[device], cudaStreamNonBlocking);
  }
  cudaMallocHost(&seen, sizeof(int));
  for (int form = 0; form < 4; ++form) {
    // The synchronous forms are ordered with non-blocking streams too.
    const bool with_all = form < 2;
    cudaSetDevice(0);
    cudaLaunchHostFunc(with_all ? streams[0] : nullptr, [](void*) { usleep(10000); }, nullptr);
    cudaMemsetAsync(blocks[0], form + 1, sizeof(int), with_all ? streams[0] : nullptr);
    cudaSetDevice(caller);
    if (form == 0 || form == 3) cudaMemcpyPeer(blocks[1], 1, blocks[0], 0, sizeof(int));
    if (form == 1) cudaMemcpy(blocks[1], blocks[0], sizeof(int), cudaMemcpyDefault);
    if (form == 2) cudaMemcpyPeerAsync(blocks[1], 1, blocks[0], 0, sizeof(int));
    cudaSetDevice(1);
    cudaMemcpyAsync(seen, blocks[1], sizeof(int), cudaMemcpyDeviceToHost, with_all ? streams[1] : nullptr);
    cudaStreamSynchronize(with_all ? streams[1] : nullptr);
    if (cudaGetLastError() != cudaSuccess || *seen != 0x01010101 * (form + 1)) wrong |= 1 << form;
  }
  cudaSetDevice(0);
  return wrong;
}
