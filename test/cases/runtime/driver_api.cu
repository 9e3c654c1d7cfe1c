// nvcc: -lcuda
// The driver API: contexts, launches and memory, and how they meet the runtime API's in one process.
#include <cuda.h>

#include <cstring>
#include <thread>

#include "../topics.h"
#include "expect.h"

__device__ int calls;

__global__ void add(char small, int* value, int amount) {
  *value += small + amount;
  ++calls;
}

static int* pointer_of(CUdeviceptr address) { return reinterpret_cast<int*>(address); }

static CUcontext current() {
  CUcontext context;
  OK(cuCtxGetCurrent(&context));
  return context;
}

static bool primary_is_active() {
  unsigned flags;
  int active;
  OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  return active;
}

static void starting() {
  int number;
  CUdeviceptr address;
  CUcontext context;
  const char* text;
  EXPECT(cuCtxGetCurrent(&context), CUDA_ERROR_NOT_INITIALIZED);
  OK(cuDriverGetVersion(&number));
  OK(cuGetErrorName(CUDA_ERROR_INVALID_HANDLE, &text));
  CHECK(!strcmp(text, "CUDA_ERROR_INVALID_HANDLE"));
  EXPECT(cuGetErrorString(static_cast<CUresult>(11), &text), CUDA_ERROR_INVALID_VALUE);
  EXPECT(cuInit(1), CUDA_ERROR_INVALID_VALUE);
  OK(cuInit(0));
  EXPECT(cuMemAlloc(&address, 4), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT(cuCtxPopCurrent(&context), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT(cuDeviceGet(&number, 99), CUDA_ERROR_INVALID_DEVICE);
  OK(cudaGetLastError());
  OK(cudaGetDeviceCount(&number));
  CHECK(!primary_is_active() && !current());

  OK(cudaFree(nullptr));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  CHECK(current() == context);
  OK(cuDevicePrimaryCtxRelease(0));
  CHECK(primary_is_active());
  EXPECT(cuCtxDestroy(context), CUDA_ERROR_INVALID_CONTEXT);
  std::thread([] { CHECK(!current()); }).join();
}

static int calls_so_far() {
  int count = -1;
  OK(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  return count;
}

static void contexts() {
  CUcontext primary = current(), created, popped, owner;
  add<<<1, 1>>>(0, device_array<int>(1), 1);
  EXPECT(calls_so_far(), 1);

  OK(cuCtxCreate(&created, nullptr, CU_CTX_SCHED_YIELD, 0));
  CHECK(current() == created);
  EXPECT(calls_so_far(), 0);
  int* value = device_array<int>(1);
  const CUdeviceptr address = reinterpret_cast<CUdeviceptr>(value);
  OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, address));
  CHECK(owner == created);
  OK(cuCtxPopCurrent(&popped));
  CHECK(popped == created && current() == primary);
  EXPECT(calls_so_far(), 1);

  OK(cuCtxPushCurrent(created));
  std::thread([=] { OK(cuCtxDestroy(created)); }).join();
  EXPECT(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  OK(cuCtxPopCurrent(&popped));
  EXPECT(cuMemFree(address), CUDA_ERROR_INVALID_VALUE);
}

static void launches() {
  CUfunction function;
  CUstream stream;
  CUdeviceptr value;
  OK(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(add)));
  OK(cudaStreamCreate(&stream));
  EXPECT(cuMemAlloc(&value, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemAlloc(&value, 8));
  OK(cuMemsetD32Async(value, 100, 2, stream));
  EXPECT(cuMemsetD32(value + 1, 0, 1), CUDA_ERROR_INVALID_VALUE);

  struct {
    char small;
    CUdeviceptr value;
    int amount;
  } packed{1, value, 10};
  size_t size = 20;
  void* arguments[] = {&packed.small, &packed.value, &packed.amount};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
  EXPECT(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, extra), CUDA_ERROR_INVALID_VALUE);
  EXPECT(cuLaunchKernel(function, 1, 1, 1, 2048, 1, 1, 0, stream, arguments, nullptr), CUDA_ERROR_INVALID_VALUE);
  EXPECT(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr), CUDA_ERROR_INVALID_HANDLE);
  OK(cudaGetLastError());
  EXPECT(fetch(pointer_of(value)), 122);

  int threads, grid;
  OK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  EXPECT(threads, 1024);
  OK(cuOccupancyMaxPotentialBlockSize(&grid, &threads, function, nullptr, 0, 512));
  EXPECT(threads, 512);

  void* found;
  CUdriverProcAddressQueryResult status;
  OK(cuGetProcAddress("cuMemFree", &found, 12000, 0, &status));
  OK(reinterpret_cast<CUresult (*)(CUdeviceptr)>(found)(value));
  OK(cuGetProcAddress("cuAbsent", &found, 12000, 0, &status));
  CHECK(!found && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

static void planes() {
  CUdeviceptr plane, base;
  size_t pitch, size;
  OK(cuMemAllocPitch(&plane, &pitch, 12, 4, 4));
  OK(cuMemsetD2D16(plane, pitch, 7, 6, 4));
  OK(cuMemsetD16(plane + 2 * pitch + 6, 9, 1));
  OK(cuMemGetAddressRange(&base, &size, plane + pitch));
  CHECK(base == plane && size >= 3 * pitch);
  short window[2][2];
  CUDA_MEMCPY2D copy{4, 1, CU_MEMORYTYPE_DEVICE, nullptr, plane, nullptr, pitch, 0, 0, CU_MEMORYTYPE_HOST, window, 0, nullptr, 4, 4, 2};
  OK(cuMemcpy2D(&copy));
  EXPECT(window[1][0] * 10 + window[1][1], 79);
}

// One piece of memory is mapped twice, side by side.
static void virtual_memory() {
  const CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t size;
  CUdeviceptr range;
  CUmemGenericAllocationHandle memory;
  OK(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  EXPECT(cuMemCreate(&memory, size + 1, &properties, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemCreate(&memory, size, &properties, 0));
  OK(cuMemAddressReserve(&range, size_t{32} << 30, 0, 0, 0));
  OK(cuMemMap(range, size, 0, memory, 0));
  EXPECT(cuMemMap(range, size, 0, memory, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemMap(range + size, size, 0, memory, 0));
  OK(cuMemRelease(memory));
  EXPECT(cuMemsetD8(range, 0, 4), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemSetAccess(range, 2 * size, &access, 1));
  const int pair[] = {5, 6};
  OK(cuMemcpyHtoD(range + size - 4, pair, sizeof pair));
  add<<<1, 1>>>(0, pointer_of(range), 10);
  EXPECT(fetch(pointer_of(range + size)), 16);
  EXPECT(fetch(pointer_of(range + 2 * size - 4)), 5);
  EXPECT(cuMemAddressFree(range, size_t{32} << 30), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemUnmap(range, 2 * size));
  OK(cuMemAddressFree(range, size_t{32} << 30));
}

int main() {
  starting();
  TOPIC(contexts) contexts();
  TOPIC(launches) launches();
  TOPIC(planes) planes();
  TOPIC(virtual_memory) virtual_memory();
  return verdict();
}
