// The host's side of target amd, on two mock GPUs. players.cpp stands in for the kernels.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <cooperative_groups.h>

#include "../../cases/topics.h"
#include "../runtime/peer_copies.h"

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((call) == cudaSuccess)

extern "C" cudaError_t __cudaSubmitToStream(cudaStream_t, void (*)(void*, void*), void*, void (*)(void*));

__constant__ int factor = 2;
__managed__ int launches = 100;

extern "C" {
__global__ void add(char step, int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += step * factor;
  if (threadIdx.x + blockIdx.x == 0) ++launches;
}
__global__ void hold(volatile int* flag) {
  while (!*flag) {}
}
__global__ void meet() { cooperative_groups::this_grid().sync(); }
__global__ void note_launch_kind(int* kinds, char place) { kinds[place] = cooperative_groups::this_grid().is_valid(); }
__global__ void say(int value) { printf("device says %03d\n", value); }
__global__ void fail() { assert(threadIdx.x == 1); }
__global__ void measure_heap(size_t* size) { *size = (size_t)malloc(1); }
}

static int first_of(const int* values) {
  int value = -1;
  OK(cudaMemcpy(&value, values, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

static int* zeros(int count) {
  int* values;
  OK(cudaMalloc(&values, count * sizeof(int)));
  OK(cudaMemset(values, 0, count * sizeof(int)));
  return values;
}

static void properties() {
  cudaDeviceProp p;
  OK(cudaGetDeviceProperties(&p, 1));
  EXPECT(!strcmp(p.name, "Mock DCU") && p.warpSize == 32 && p.multiProcessorCount == 61 && p.integrated);
  EXPECT(p.maxThreadsPerBlock == 1024 && p.maxThreadsPerMultiProcessor == 2560 && p.sharedMemPerBlock == 65536);
  EXPECT(p.clockRate == 1700000 && p.memoryClockRate == 1200000 && p.memoryBusWidth == 4096 && p.l2CacheSize == 8 << 20);
  // Of a gfx90a's 60 processors, only these are sure to hold their share of the grid of `meet`.
  int processors;
  OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(processors == 48);
  EXPECT(cudaLaunchCooperativeKernel(meet, 49, 1024, nullptr) == cudaErrorCooperativeLaunchTooLarge && cudaGetLastError());
  char address[16];
  int found;
  OK(cudaDeviceGetPCIBusId(address, sizeof address, 1));
  OK(cudaDeviceGetByPCIBusId(&found, "0002:c2:03"));
  EXPECT(!strcmp(address, "0002:C2:03.0") && found == 1);
  EXPECT(cudaSetDevice(2) == cudaErrorInvalidDevice && cudaGetLastError() == cudaErrorInvalidDevice);
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, add));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&found, add, 256, 0));
  EXPECT(attributes.numRegs == 24 && attributes.maxThreadsPerBlock == 1024 && found == 5);
  EXPECT(attributes.ptxVersion == p.major * 10 + p.minor);
}

// Each device has its own variables, pool and streams. Managed variables are common, and outlast a reset.
static void two_devices() {
  int *values[2], *pooled, five = 5, device;
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    OK(cudaSetDevice(i));
    OK(cudaStreamCreate(&streams[i]));
    values[i] = zeros(2048);
    if (i == 0) OK(cudaMemcpyToSymbol(factor, &five, sizeof five));
    add<<<2, 1024, 0, streams[i]>>>(3, values[i]);
    EXPECT(first_of(values[i] + 2047) == (i ? 6 : 15));
  }
  EXPECT(launches == 102);
  OK(cudaGetDevice(&device));
  cudaPointerAttributes where[2];
  OK(cudaMallocAsync(&pooled, 64, streams[0]));
  OK(cudaPointerGetAttributes(&where[0], pooled));
  OK(cudaPointerGetAttributes(&where[1], values[1]));
  EXPECT(device == 1 && where[0].device == 0 && where[1].device == 1);
  add<<<1, 1, 0, streams[0]>>>(1, values[0]);
  EXPECT(cudaGetLastError() == cudaErrorInvalidResourceHandle);
  OK(cudaDeviceEnablePeerAccess(0, 0));
  EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled && cudaGetLastError());
  OK(cudaMemcpyPeer(values[1], 1, values[0], 0, sizeof(int)));
  OK(cudaSetDevice(0));
  OK(cudaDeviceReset());
  int* again = zeros(1);
  add<<<1, 1>>>(1, again);
  EXPECT(first_of(again) == 2 && launches == 103);
  OK(cudaSetDevice(1));
  EXPECT(first_of(values[1]) == 15);
  OK(cudaSetDevice(0));
}

// Nothing here may wait for the kernel that is held.
static void order() {
  int *flag, *values = zeros(1), *spare, source = 40, seen = 0;
  OK(cudaMallocHost(&flag, sizeof(int)));
  *flag = 0;
  cudaStream_t held, follower;
  cudaEvent_t start, end;
  OK(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  OK(cudaStreamCreate(&follower));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, held));
  hold<<<1, 1, 0, held>>>(flag);
  OK(cudaMemcpyAsync(values, &source, sizeof source, cudaMemcpyHostToDevice, held));
  source = 0;
  OK(cudaMallocAsync(&spare, 64, follower));
  OK(cudaFreeAsync(spare, follower));
  OK(cudaStreamSynchronize(follower));
  OK(cudaEventRecord(end, held));
  OK(cudaStreamWaitEvent(follower, end));
  add<<<1, 1, 0, follower>>>(1, values);
  OK(cudaLaunchHostFunc(follower, [](void* count) { ++*(int*)count; }, &seen));
  OK(cudaStreamDestroy(held));
  EXPECT(cudaStreamQuery(follower) == cudaErrorNotReady && cudaEventQuery(end) == cudaErrorNotReady && !seen);
  *flag = 1;
  EXPECT(first_of(values) == 42 && seen == 1);
  float milliseconds = 0;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(milliseconds > 0);
}

static void boxes() {
  cudaPitchedPtr box;
  OK(cudaMalloc3D(&box, {8, 4, 3}));
  OK(cudaMemset3D(box, 1, {8, 4, 3}));
  OK(cudaMemset3D(box, 7, {3, 2, 2}));
  char copied[3][4][8];
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = box;
  copy.dstPtr = {copied, 8, 8, 4};
  copy.extent = {8, 4, 3};
  copy.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&copy));
  for (int i = 0; i < 96; ++i) EXPECT(copied[i / 32][i / 8 % 4][i % 8] == (i < 64 && i / 8 % 4 < 2 && i % 8 < 3 ? 7 : 1));
}

static void graphs_and_libraries() {
  int *values = zeros(1), calls[2] = {};
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  const auto submit = [&] {
    OK(__cudaSubmitToStream(stream, [](void* own, void* counts) { ((int*)counts)[0] += own != nullptr; }, calls,
                            [](void* counts) { ++((int*)counts)[1]; }));
  };
  OK(cudaStreamCreate(&stream));
  submit();
  EXPECT(calls[0] == 1 && calls[1] == 1);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  add<<<1, 1, 0, stream>>>(2, values);
  submit();
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphDestroy(graph));
  for (int i = 0; i < 3; ++i) OK(cudaGraphLaunch(executable, stream));
  EXPECT(first_of(values) == 12 && calls[0] == 4 && calls[1] == 1);
  OK(cudaGraphExecDestroy(executable));
  EXPECT(calls[1] == 2);
}

static void launch_kinds() {
  int* kinds;
  OK(cudaMallocHost(&kinds, 2 * sizeof *kinds));
  kinds[0] = kinds[1] = -1;
  char place = 1;
  void* arguments[] = {&kinds, &place};
  note_launch_kind<<<1, 1>>>(kinds, 0);
  OK(cudaLaunchCooperativeKernel((void*)note_launch_kind, 1, 1, arguments) || cudaDeviceSynchronize());
  EXPECT(kinds[0] == 0 && kinds[1] == 1);
}

static void services() {
  size_t* size;
  OK(cudaMallocManaged(&size, sizeof *size));
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 4096));
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 20000));
  say<<<1, 1>>>(7);
  measure_heap<<<1, 1>>>(size);
  OK(cudaDeviceSynchronize());
  EXPECT(*size == 4096);
  puts("host says 8");
  fail<<<1, 1>>>();
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert && cudaMalloc(&size, 1) == cudaErrorAssert);
  OK(cudaDeviceReset());
  say<<<1, 1>>>(9);
  OK(cudaDeviceSynchronize());
}

// It ends after HIP has.
static struct Late {
  ~Late() { printf("%s\n", memory && cudaFree(memory) == cudaSuccess ? "PASSED" : "no memory"); }
  void* memory;
} late;

int main(int argc, char**) {
  if (argc > 1) {
    add<<<1, 1>>>(1, nullptr);
    puts(cudaGetErrorName(cudaGetLastError()));
    return 0;
  }
  TOPIC(properties) properties();
  TOPIC(two_devices) two_devices();
  TOPIC(peer_copies) EXPECT(!misordered_peer_copies(0) && !misordered_peer_copies(1));
  TOPIC(order) order();
  TOPIC(boxes) boxes();
  TOPIC(graphs_and_libraries) graphs_and_libraries();
  TOPIC(launch_kinds) launch_kinds();
  TOPIC(services) services();
  late.memory = zeros(1);
}
