// Kernels that launch kernels on target amd, and what the host's streams, events and graphs see of them.
#include <cstdio>
#include <cstdlib>

#include "children.h"

#define EXPECT(condition) ((condition) ? (void)0 : (printf("%s, line %d: %s\n", __func__, __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((call) == cudaSuccess)

// players.cpp tells these two apart by their bounds.
extern "C" __global__ void __launch_bounds__(32) append(long long* digits, int digit) { *digits = *digits * 10 + digit; }
extern "C" __global__ void __launch_bounds__(64) act(Part part, char);

struct DeviceRuntime {
  __device__ void append(Where where, int threads, long long* digits, int digit) {
    ::append<<<1, threads, 0, cudaStream_t(where)>>>(digits, digit);
  }
  __device__ void act(Where where, int threads, Part part) { ::act<<<1, threads, 0, cudaStream_t(where)>>>(part, 0); }
  __device__ void fill(void* to, int byte, size_t size) { cudaMemsetAsync(to, byte, size); }
  __device__ void copy(void* to, void* from, size_t size) { cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice); }
  __device__ int warp_size(int value = 0) { return cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0), value; }
  __device__ size_t pending_limit(size_t value = 0) {
    return cudaDeviceGetLimit(&value, cudaLimitDevRuntimePendingLaunchCount), value;
  }
  __device__ int device(int value = -1) { return cudaGetDevice(&value), value; }
  __device__ int device_count(int value = -1) { return cudaGetDeviceCount(&value), value; }
  __device__ int occupancy(int threads, size_t shared_bytes, int value = -1) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, ::act, threads, shared_bytes), value;
  }
  __device__ int last_error() { return cudaGetLastError(); }
  __device__ void synchronize() { cudaDeviceSynchronize(); }
};

extern "C" __global__ void __launch_bounds__(64) act(Part part, char) { perform_part(DeviceRuntime(), threadIdx.x, part); }

extern "C" cudaError_t __cudaSubmitToStream(cudaStream_t, void (*)(void*, void*), void*, void (*)(void*));

static long long* new_cells() {
  long long* cells;
  OK(cudaMallocHost(&cells, 4 * sizeof *cells));
  for (int i = 0; i < 4; ++i) cells[i] = 0;
  return cells;
}

static long long* outcome(Role role, int count, int threads = 1) {
  long long* cells = new_cells();
  act<<<1, threads>>>({cells, role, count}, 0);
  OK(cudaDeviceSynchronize());
  return cells;
}

// The parent is held until cells[1] is set, so nothing before that may wait for it.
static void later_work_waits_for_children() {
  long long *cells = new_cells(), *copied = new_cells(), *other = new_cells();
  cudaStream_t first, second, third;
  cudaEvent_t start, end;
  for (cudaStream_t* stream : {&first, &second, &third}) OK(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
  OK(cudaEventCreate(&start) || cudaEventCreate(&end) || cudaEventRecord(start, first));
  act<<<1, 1, 0, first>>>({cells, parent}, 0);
  append<<<1, 1, 0, first>>>(cells, 6);
  OK(cudaEventRecord(end, first) || cudaStreamWaitEvent(second, end));
  OK(cudaLaunchHostFunc(second, [](void* digits) { *(long long*)digits = *(long long*)digits * 10 + 7; }, cells));
  OK(cudaMemcpyAsync(copied, cells, sizeof *cells, cudaMemcpyDefault, second));
  OK(cudaStreamDestroy(first));
  act<<<1, 1, 0, third>>>({other, chain, 5}, 0);
  OK(cudaStreamSynchronize(third));
  EXPECT(*other == 5 && cudaStreamQuery(second) == cudaErrorNotReady && cudaEventQuery(end) == cudaErrorNotReady);
  __atomic_store_n(&cells[1], 1, __ATOMIC_RELEASE);
  OK(cudaStreamSynchronize(second));
  float milliseconds = 0;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(*copied == 1234567 && milliseconds > 0);
}

static void graphs_and_libraries_wait_for_children() {
  long long* cells = new_cells();
  cells[1] = 1;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamCreate(&stream) || cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  act<<<1, 1, 0, stream>>>({cells, parent}, 0);
  append<<<1, 1, 0, stream>>>(cells, 6);
  OK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, stream) || cudaGraphLaunch(executable, stream) || cudaStreamSynchronize(stream));
  EXPECT(*cells == 123456123456);
  *cells = 0;
  act<<<1, 1, 0, stream>>>({cells, chain, 20}, 0);
  OK(__cudaSubmitToStream(stream, [](void*, void* count) { EXPECT(*(long long*)count == 20); }, cells, [](void*) {}));
}

static void kernels_know_their_device() {
  int devices = 0, blocks = 0;
  OK(cudaGetDeviceCount(&devices) || cudaSetDevice(devices - 1));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, act, 64, 0));
  const long long* cells = outcome(queries, 0);
  EXPECT(cells[0] == 11 * devices - 1 && cells[1] == blocks && cells[2] == 65536 / 20000 && cells[3] == 0);
  OK(cudaSetDevice(0));
}

static void limits_give_errors() {
  const long long* cells = outcome(refused, 0, 3);
  EXPECT(cells[0] == cudaSuccess && cells[1] == cudaErrorInvalidValue && cells[2] == cudaErrorInvalidConfiguration);
  EXPECT(cells[3] == 1);
  OK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2));
  cells = outcome(flood, 70);
  EXPECT(cells[0] == 64 && cells[1] == 6 && cells[2] == cudaErrorLaunchPendingCountExceeded);
  cells = outcome(impatient, 0);
  act<<<1, 1>>>({new_cells(), impatient, 1}, 0);
  EXPECT(cudaDeviceSynchronize() == cudaErrorNotSupported);
  OK(cudaDeviceReset());
}

int main() {
  later_work_waits_for_children();
  graphs_and_libraries_wait_for_children();
  EXPECT(*outcome(tree, 2, 2) == 2 * 9);
  const long long* cells = outcome(transfers, 0);
  EXPECT(cells[0] == 17 && cells[1] == 17 && cells[2] == 32 && cells[3] == 2048);
  kernels_know_their_device();
  limits_give_errors();
  puts("PASSED");
  // The process ends with this at work.
  act<<<1, 1>>>({new_cells(), chain, 50}, 0);
}
