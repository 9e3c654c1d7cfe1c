// nvcc:
// Launches of every form, their limits, and what can be asked about kernels and the device.
#include <cstring>

#include "../topics.h"
#include "expect.h"

struct alignas(16) Wide {
  char tag;
  double value;
};

__global__ void mixed(char small, Wide wide, short half, double* sum) { *sum = small + wide.tag + wide.value + half; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void count(int* counter) { atomicAdd(counter, 1); }
__global__ void with_shared(int* out, int last) {
  __shared__ int fixed[256];
  extern __shared__ int flexible[];
  fixed[threadIdx.x] = 3;
  flexible[last] = 4;
  __syncthreads();
  *out = fixed[last % blockDim.x] * flexible[last];
}
__global__ void allocate(size_t bytes, int* succeeded) {
  void* block = malloc(bytes);
  *succeeded = block != nullptr;
  free(block);
}
__global__ void print_counts(int* used) {
  used[0] = printf("");
  used[1] = printf("%d %s %5.1f\n", 1, "two", 3.0);
}
static void not_a_kernel() {}

// CUDA 13 reports an invalid value where earlier versions report an invalid configuration.
static const cudaError_t bad_shape = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

static void forms() {
  double* sum = device_array<double>(1);
  char small = 1;
  Wide wide{2, 0.5};
  short half = 300;
  void* arguments[] = {&small, &wide, &half, &sum};
  OK(cudaLaunchKernel(mixed, 1, 1, arguments));
  CHECK(fetch(sum) == 303.5);
  size_t offset, size;
  OK(cudaFuncGetParamInfo(reinterpret_cast<void*>(mixed), 1, &offset, &size));
  EXPECT(offset * 100 + size, 1616);

  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  cudaLaunchConfig_t config{dim3(1), dim3(1), 0, nullptr, &attribute, 1};
  OK(cudaLaunchKernelEx(&config, mixed, 5, wide, 7LL, sum));
  CHECK(fetch(sum) == 14.5);

  int *counter = device_array<int>(1), blocks, processors;
  void* counting[] = {&counter};
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 256, 0));
  OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  OK(cudaLaunchCooperativeKernel(count, blocks * processors, 256, counting));
  EXPECT(fetch(counter), blocks * processors * 256);
  FAILS(cudaLaunchCooperativeKernel(count, blocks * processors + 1, 256, counting), cudaErrorCooperativeLaunchTooLarge);
}

static void refusals() {
  FAILS(cudaLaunchKernel(bounded, 1, 0, nullptr), bad_shape);
  FAILS(cudaLaunchKernel(bounded, dim3(1, 65536), 1, nullptr), bad_shape);
  FAILS(cudaLaunchKernel(bounded, 1U << 31, 1, nullptr), bad_shape);
  FAILS(cudaLaunchKernel(bounded, 1, dim3(1, 1, 65), nullptr), bad_shape);
  FAILS(cudaLaunchKernel(bounded, 1, 65, nullptr), cudaErrorInvalidValue);
  FAILS(cudaLaunchKernel(not_a_kernel, 1, 1, nullptr), cudaErrorInvalidResourceHandle);
  FAILS(cudaLaunchKernel(static_cast<void*>(nullptr), 1, 1, nullptr), cudaErrorInvalidDeviceFunction);
  FAILS(cudaLaunchKernel(count, 1, 1, nullptr), cudaErrorInvalidValue);
}

static void shared_memory() {
  int *out = device_array<int>(1), blocks;
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, with_shared));
  EXPECT(attributes.sharedSizeBytes, 1024);
  EXPECT(attributes.maxDynamicSharedSizeBytes, 47 * 1024);
  EXPECT(attributes.ptxVersion, 75);
  with_shared<<<1, 32, 48 * 1024>>>(out, 0);
  EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, with_shared, 32, 60 * 1024));
  EXPECT(blocks, 0);
  FAILS(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20), cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 * 1024));
  with_shared<<<1, 32, 60 * 1024>>>(out, 15 * 1024 - 1);
  EXPECT(fetch(out), 12);
}

static void occupancy() {
  int grid, block, blocks;
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  CHECK(block == 64 && grid > 0);
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count, 0, 300));
  EXPECT(block, 256);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 2048, 0));
  EXPECT(blocks, 0);
  FAILS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 0, 0), cudaErrorInvalidValue);
}

static void device_facts() {
  cudaDeviceProp properties;
  int value;
  OK(cudaGetDeviceProperties(&properties, 0));
  CHECK(strlen(properties.name) > 0 && properties.major * 10 + properties.minor >= 75);
  EXPECT(properties.maxThreadsPerBlock, 1024);
  EXPECT(properties.sharedMemPerBlock, 48 * 1024);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxTexture2DLinearPitch, 0));
  EXPECT(value, properties.maxTexture2DLinear[2]);
  FAILS(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(0), 0), cudaErrorInvalidValue);
  FAILS(cudaGetDeviceProperties(&properties, -1), cudaErrorInvalidDevice);
  OK(cudaDeviceCanAccessPeer(&value, 0, 0));
  EXPECT(value, 0);
  FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
  char bus[32];
  OK(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  OK(cudaDeviceGetByPCIBusId(&value, bus));
  unsigned flags;
  OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  OK(cudaGetDeviceFlags(&flags));
  EXPECT(flags, cudaDeviceScheduleYield | cudaDeviceMapHost);
  CHECK(!strcmp(cudaGetErrorName(static_cast<cudaError_t>(11)), "unrecognized error code"));
}

static void services() {
  int* out = device_array<int>(2);
  size_t bytes;
  OK(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
  EXPECT(bytes, 8 << 20);
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  allocate<<<1, 1>>>(20 << 20, out);
  allocate<<<1, 1>>>(128 << 20, out + 1);
  EXPECT(fetch(out) * 10 + fetch(out + 1), 10);
  FAILS(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20), cudaErrorInvalidValue);
  print_counts<<<1, 1>>>(out);
  EXPECT(fetch(out) * 10 + fetch(out + 1), 3);
}

int main() {
  TOPIC(forms) forms();
  TOPIC(refusals) refusals();
  TOPIC(shared_memory) shared_memory();
  TOPIC(occupancy) occupancy();
  TOPIC(device_facts) device_facts();
  TOPIC(services) services();
  return verdict();
}
