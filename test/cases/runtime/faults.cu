// nvcc:
// A kernel's fault sticks to its context. Each is made in a process of its own, forked before CUDA starts.
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <cstdlib>

#include "../topics.h"
#include "expect.h"

enum Fault { none, bad_address, failed_assertion, trapped };

__global__ void misbehave(Fault fault, int* pointer) {
  assert(fault != failed_assertion);
  if (fault == trapped) __trap();
  *pointer = 1;
}

template <class Body>
static void in_child(Body body) {
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    failures = 0;
    body();
    exit(failures != 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT(status, 0);
}

static void sticks(Fault fault, cudaError_t code) {
  int *pinned, value, *other;
  cudaStream_t stream;
  cudaEvent_t event;
  OK(cudaMallocHost(&pinned, 4));
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&event));
  *pinned = 0;
  misbehave<<<1, 1>>>(fault, fault == bad_address ? nullptr : pinned);
  misbehave<<<1, 1>>>(none, pinned);
  EXPECT(cudaDeviceSynchronize(), code);
  EXPECT(*pinned, 0);
  EXPECT(cudaGetLastError(), code);
  EXPECT(cudaGetLastError(), cudaSuccess);
  EXPECT(cudaMalloc(&other, 4), code);
  EXPECT(cudaMemcpy(&value, pinned, 4, cudaMemcpyDefault), code);
  EXPECT(cudaStreamQuery(stream), code);
  EXPECT(cudaEventRecord(event), code);
  EXPECT(cudaEventDestroy(event), code);
  EXPECT(cudaStreamDestroy(stream), code);
  EXPECT(cudaFree(nullptr), code);
  OK(cudaGetDevice(&value));
  OK(cudaSetDevice(0));
  cudaGetLastError();
  misbehave<<<1, 1>>>(none, pinned);
  EXPECT(cudaGetLastError(), code);
  OK(cudaDeviceReset());
}

int main() {
  TOPIC(bad_address) in_child([] { sticks(bad_address, cudaErrorIllegalAddress); });
  TOPIC(failed_assertion) in_child([] { sticks(failed_assertion, cudaErrorAssert); });
  TOPIC(trap) in_child([] { sticks(trapped, cudaErrorLaunchFailure); });

  // Once CUDA has started, a child cannot use it, and the parent goes on.
  TOPIC(fork) {
    int* value = device_array<int>(1);
    misbehave<<<1, 1>>>(none, value);
    in_child([&] { EXPECT(cudaMalloc(&value, 4), cudaErrorInitializationError); });
    EXPECT(system("exit 0"), 0);
    EXPECT(fetch(value), 1);
  }
  return verdict();
}
