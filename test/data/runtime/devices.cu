// Three devices. With an argument, it prints the bus number of each visible one, or else the error.
#include "../../cases/runtime/expect.h"
#include "peer_copies.h"

__device__ int own = 1;
__managed__ int common = 100;

__global__ void count(int step, int* out) {
  *out = own += step;
  atomicAdd(&common, 1);
}

__global__ void ask(int* out) {
  cudaGetDevice(out);
  cudaGetDeviceCount(out + 1);
  cudaDeviceGetAttribute(out + 2, cudaDevAttrPciBusId, 2);
}

static void kernels_know_their_device() {
  OK(cudaSetDevice(1));
  int* out = device_array<int>(3);
  ask<<<1, 1>>>(out);
  CHECK(fetch(out) == 1 && fetch(out + 1) == 3 && fetch(out + 2) == 2);
}

static void variables_and_peers() {
  int* out[3];
  for (int round = 1; round <= 2; ++round) {
    for (int device = 0; device < 3; ++device) {
      OK(cudaSetDevice(device));
      count<<<1, 1>>>(10 * device + 1, out[device] = device_array<int>(1));
      int seen = 0;
      OK(cudaMemcpyFromSymbol(&seen, own, sizeof seen));
      CHECK(seen == 1 + round * (10 * device + 1) && fetch(out[device]) == seen);
    }
  }
  EXPECT(common, 106);
  cudaPointerAttributes where;
  OK(cudaPointerGetAttributes(&where, out[1]));
  EXPECT(where.device, 1);
  OK(cudaDeviceEnablePeerAccess(1, 0));
  FAILS(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
  OK(cudaDeviceReset());
  count<<<1, 1>>>(4, out[1]);
  OK(cudaDeviceSynchronize());
  EXPECT(fetch(out[1]), 5);
  OK(cudaSetDevice(0));
  count<<<1, 1>>>(1, out[0]);
  CHECK(fetch(out[0]) == 4 && common == 108);

  size_t before, after, other, total;
  OK(cudaMemGetInfo(&before, &total));
  OK(cudaSetDevice(1));
  OK(cudaMemGetInfo(&other, &total));
  OK(cudaMalloc(out, 1 << 20));
  OK(cudaMemGetInfo(&after, &total));
  EXPECT(other - after, 1 << 20);
  OK(cudaSetDevice(0));
  OK(cudaMemGetInfo(&after, &total));
  EXPECT(after, before);
}

int main(int words, char**) {
  if (words > 1) {
    int devices = 0, bus;
    if (const cudaError_t error = cudaGetDeviceCount(&devices)) printf("%s", cudaGetErrorName(error));
    for (int i = 0; i < devices; ++i) cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, i), printf("%d", bus);
    return 0;
  }
  variables_and_peers();
  kernels_know_their_device();
  for (int caller = 0; caller < 3; ++caller) EXPECT(misordered_peer_copies(caller), 0);
  return verdict();
}
