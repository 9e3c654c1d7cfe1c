// nvcc: -lcuda
// Blocks, events, mapped memory and pools are shared with a second process, which is this program again.
// It has no kernel, so that it also runs on the mock of HIP.
#include <cuda.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "expect.h"

constexpr size_t large_count = 1 << 20, granule = 2 << 20;

struct Handles {
  cudaIpcMemHandle_t small, neighbour, large;
  cudaIpcEventHandle_t filled, answered;
  cudaMemPoolPtrExportData pooled;
  int pages, pool;
};

static int channel;
static cudaStream_t stream;

static void meet() {
  char token = 0;
  CHECK(write(channel, &token, 1) == 1 && read(channel, &token, 1) == 1);
}

static void put(int* word, int value) { OK(cuMemsetD32Async((CUdeviceptr)word, value, 1, stream)); }

static int get(int* word) {
  OK(cudaStreamSynchronize(stream));
  return fetch(word);
}

// Holds the stream until the word is set.
static volatile int* hold() {
  int *word, *on_device;
  OK(cudaHostAlloc(&word, sizeof *word, cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&on_device, word, 0));
  *word = 0;
  OK(cuStreamWaitValue32(stream, (CUdeviceptr)on_device, 1, CU_STREAM_WAIT_VALUE_EQ));
  return word;
}

static int* map(CUmemGenericAllocationHandle pages) {
  CUdeviceptr address = 0;
  const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  OK(cuMemAddressReserve(&address, granule, 0, 0, 0));
  OK(cuMemMap(address, granule, 0, pages, 0));
  OK(cuMemSetAccess(address, granule, &access, 1));
  OK(cuMemRelease(pages));
  return (int*)address;
}

static int child() {
  Handles handles;
  CHECK(read(channel, &handles, sizeof handles) == sizeof handles);
  const auto open = [](cudaIpcMemHandle_t handle) {
    void* block = nullptr;
    OK(cudaIpcOpenMemHandle(&block, handle, cudaIpcMemLazyEnablePeerAccess));
    return (int*)block;
  };
  int *small = open(handles.small), *neighbour = open(handles.neighbour), *large = open(handles.large), *pooled;
  CHECK(open(handles.small) == small);
  OK(cudaIpcCloseMemHandle(small));
  CHECK(get(small) == 11 && get(neighbour) == 12 && get(large + large_count - 1) == 13);
  FAILS(cudaFree(small), cudaErrorInvalidValue);

  CUmemGenericAllocationHandle pages;
  OK(cuMemImportFromShareableHandle(&pages, (void*)(long)handles.pages, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  int* mapped = map(pages);
  cudaMemPool_t pool;
  const cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  OK(cudaMemPoolImportFromShareableHandle(&pool, (void*)(long)handles.pool, cudaMemHandleTypePosixFileDescriptor, 0));
  OK(cudaMemPoolSetAccess(pool, &access, 1));
  close(handles.pages), close(handles.pool);
  cudaMemPoolPtrExportData nothing = {};
  FAILS(cudaMemPoolImportPointer((void**)&pooled, pool, &nothing), cudaErrorInvalidValue);
  OK(cudaMemPoolImportPointer((void**)&pooled, pool, &handles.pooled));
  CHECK(get(mapped) == 14 && get(pooled) == 15);

  cudaEvent_t filled, answered;
  OK(cudaIpcOpenEventHandle(&filled, handles.filled));
  OK(cudaIpcOpenEventHandle(&answered, handles.answered));
  meet();
  meet();
  // The parent's stream is held before it fills the block.
  FAILS(cudaEventQuery(filled), cudaErrorNotReady);
  OK(cudaStreamWaitEvent(stream, filled));
  for (int* word : {small, mapped, pooled})
    OK(cudaMemcpyAsync(word, large, sizeof(int), cudaMemcpyDeviceToDevice, stream));
  OK(cudaEventRecord(answered, stream));
  meet();
  OK(cudaFreeAsync(pooled, stream));
  OK(cudaStreamSynchronize(stream));
  for (int* block : {small, neighbour, large}) OK(cudaIpcCloseMemHandle(block));
  FAILS(cudaIpcCloseMemHandle(small), cudaErrorInvalidValue);
  meet();
  return failures;
}

int main(int count, char** words) {
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  if (count > 1) return channel = atoi(words[1]), child();

  int *small = device_array<int>(1), *neighbour = device_array<int>(1), *large = device_array<int>(large_count), *pooled;
  put(small, 11), put(large + large_count - 1, 13);
  Handles handles;
  OK(cudaIpcGetMemHandle(&handles.small, small));
  put(neighbour, 12);
  OK(cudaIpcGetMemHandle(&handles.neighbour, neighbour));
  OK(cudaIpcGetMemHandle(&handles.large, large));
  void* refused;
  FAILS(cudaIpcOpenMemHandle(&refused, handles.small, cudaIpcMemLazyEnablePeerAccess), cudaErrorDeviceUninitialized);
  FAILS(cudaIpcOpenMemHandle(&refused, {}, cudaIpcMemLazyEnablePeerAccess), cudaErrorInvalidValue);
  cudaIpcMemHandle_t unused;
  FAILS(cudaIpcGetMemHandle(&unused, &handles), cudaErrorInvalidValue);

  cudaEvent_t filled, answered, local;
  OK(cudaEventCreate(&local));
  FAILS(cudaIpcGetEventHandle(&handles.filled, local), cudaErrorInvalidResourceHandle);
  OK(cudaEventCreateWithFlags(&filled, cudaEventInterprocess | cudaEventDisableTiming));
  OK(cudaEventCreateWithFlags(&answered, cudaEventInterprocess | cudaEventDisableTiming));
  OK(cudaIpcGetEventHandle(&handles.filled, filled));
  OK(cudaIpcGetEventHandle(&handles.answered, answered));

  const CUmemAllocationProp shareable = {
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle pages;
  OK(cuMemCreate(&pages, granule, &shareable, 0));
  int* mapped = map(pages);
  OK(cuMemRetainAllocationHandle(&pages, mapped + 1));
  OK(cuMemExportToShareableHandle(&handles.pages, pages, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  OK(cuMemRelease(pages));
  const cudaMemPoolProps properties = {
      cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool;
  OK(cudaMemPoolCreate(&pool, &properties));
  OK(cudaMallocFromPoolAsync(&pooled, 64, pool, stream));
  put(mapped, 14), put(pooled, 15);
  OK(cudaStreamSynchronize(stream));
  OK(cudaMemPoolExportToShareableHandle(&handles.pool, pool, cudaMemHandleTypePosixFileDescriptor, 0));
  OK(cudaMemPoolExportPointer(&handles.pooled, pooled));
  fcntl(handles.pages, F_SETFD, 0), fcntl(handles.pool, F_SETFD, 0);

  int ends[2], status = -1;
  CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  fcntl(channel = ends[0], F_SETFD, FD_CLOEXEC);
  std::string other_end = std::to_string(ends[1]);
  char* arguments[] = {words[0], &other_end[0], nullptr};
  pid_t process;
  OK(posix_spawn(&process, "/proc/self/exe", nullptr, nullptr, arguments, environ));
  close(ends[1]);
  CHECK(write(channel, &handles, sizeof handles) == sizeof handles);
  meet();
  volatile int* gate = hold();
  put(large, 99);
  OK(cudaEventRecord(filled, stream));
  meet();
  meet();
  usleep(20000);
  FAILS(cudaEventQuery(answered), cudaErrorNotReady);
  *gate = 1;
  OK(cudaEventSynchronize(answered));
  CHECK(fetch(small) == 99 && fetch(mapped) == 99 && fetch(pooled) == 99 && fetch(neighbour) == 12);
  meet();
  CHECK(waitpid(process, &status, 0) == process && status == 0);

  // What was shared can be freed, and its successor shared.
  OK(cudaFree(large));
  large = device_array<int>(large_count);
  put(large, 5);
  OK(cudaIpcGetMemHandle(&handles.large, large));
  EXPECT(get(large), 5);
  return verdict();
}
