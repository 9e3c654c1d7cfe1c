// A mock libamdhip64 over the cpu target's runtime, with HIP 5's habits: each call overwrites the last error, and
// the device has 64 lanes and capability 9.0. Kernels that a real hipcc built cannot run, so their launches are
// printed.
#include <dlfcn.h>
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <string>

namespace {

thread_local hipError_t last_error = hipSuccess;

struct Configuration {
  dim3 grid, block;
  size_t shared_bytes;
  hipStream_t stream;
};
thread_local Configuration configuration;

std::map<const void*, std::string>& kernel_names() {
  static std::map<const void*, std::string> names;
  return names;
}

}  // namespace

extern "C" {

int cudaGetLastError();
int cudaFree(void*);

static hipError_t result(int status) {
  cudaGetLastError();
  return last_error = static_cast<hipError_t>(status);
}

// For functions whose arguments mean the same on both sides. On x86-64 each travels as one word.
#define WORDS(word) word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k
// The program has functions with the driver API's names too, so the cpu target's are looked up past it.
#define FORWARD(name, target, preparation)                                                                    \
  int name##_words(WORDS(long)) __asm__(#name);                                                               \
  int name##_words(WORDS(long)) {                                                                             \
    return (preparation), result(reinterpret_cast<int (*)(WORDS(long))>(dlsym(RTLD_NEXT, #target))(WORDS())); \
  }
#define RUNTIME(name) FORWARD(hip##name, cuda##name, (void)0)
#define DRIVER(name, target) FORWARD(hip##name, cu##target, cudaFree(nullptr))

// clang-format off
RUNTIME(GetDeviceCount) RUNTIME(GetDevice) RUNTIME(SetDevice) RUNTIME(DeviceSynchronize) RUNTIME(DeviceReset)
RUNTIME(DeviceGetPCIBusId) RUNTIME(DeviceCanAccessPeer) RUNTIME(MemGetInfo) RUNTIME(Malloc) RUNTIME(MallocPitch)
RUNTIME(MallocManaged) RUNTIME(Free) RUNTIME(HostRegister) RUNTIME(HostUnregister) RUNTIME(HostGetDevicePointer)
RUNTIME(Memcpy) RUNTIME(MemcpyAsync) RUNTIME(Memset) RUNTIME(MemsetAsync) RUNTIME(MemcpyToSymbol)
RUNTIME(MemcpyFromSymbol) RUNTIME(StreamCreate) RUNTIME(StreamCreateWithFlags) RUNTIME(StreamDestroy)
RUNTIME(StreamQuery) RUNTIME(StreamSynchronize) RUNTIME(StreamWaitEvent) RUNTIME(StreamAddCallback)
RUNTIME(EventCreate) RUNTIME(EventCreateWithFlags) RUNTIME(EventDestroy) RUNTIME(EventRecord) RUNTIME(EventQuery)
RUNTIME(EventSynchronize) RUNTIME(EventElapsedTime)
FORWARD(hipHostMalloc, cudaHostAlloc, (void)0) FORWARD(hipHostFree, cudaFreeHost, (void)0)
DRIVER(Init, Init) DRIVER(DeviceGetName, DeviceGetName) DRIVER(DeviceTotalMem, DeviceTotalMem)
DRIVER(ModuleLoad, ModuleLoad) DRIVER(ModuleLoadData, ModuleLoadData) DRIVER(ModuleUnload, ModuleUnload)
DRIVER(ModuleGetFunction, ModuleGetFunction) DRIVER(ModuleGetGlobal, ModuleGetGlobal)
DRIVER(ModuleLaunchKernel, LaunchKernel)
DRIVER(ModuleOccupancyMaxActiveBlocksPerMultiprocessor, OccupancyMaxActiveBlocksPerMultiprocessor)
DRIVER(MemcpyHtoD, MemcpyHtoD) DRIVER(MemcpyDtoH, MemcpyDtoH) DRIVER(MemcpyDtoD, MemcpyDtoD)
DRIVER(MemcpyHtoDAsync, MemcpyHtoDAsync) DRIVER(MemcpyDtoHAsync, MemcpyDtoHAsync)
DRIVER(MemcpyDtoDAsync, MemcpyDtoDAsync) DRIVER(MemsetD8, MemsetD8) DRIVER(MemsetD16, MemsetD16)
DRIVER(MemsetD32, MemsetD32) DRIVER(MemsetD8Async, MemsetD8Async) DRIVER(MemsetD32Async, MemsetD32Async)
    // clang-format on

    hipError_t hipGetLastError() {
  const int of_launch = cudaGetLastError();
  const hipError_t error = of_launch ? static_cast<hipError_t>(of_launch) : last_error;
  last_error = hipSuccess;
  return error;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  if (!properties || device != 0) return result(properties ? hipErrorInvalidDevice : hipErrorInvalidValue);
  *properties = {};
  std::strcpy(properties->name, "Mock DCU");
  properties->warpSize = 64;
  properties->major = 9;
  properties->multiProcessorCount = 60;
  properties->maxThreadsPerBlock = 1024;
  properties->maxThreadsPerMultiProcessor = 2560;
  properties->sharedMemPerBlock = 65536;
  return result(hipSuccess);
}

void* __hipRegisterFatBinary(const void*) { return &kernel_names(); }
void __hipUnregisterFatBinary(void*) {}
void __hipRegisterVar(void*, void*, char*, char*, int, size_t, int, int) {}
void __hipRegisterManagedVar(void*, void** pointer, void* value, const char* name, size_t, unsigned) {
  std::printf("managed %s\n", name);
  *pointer = value;
}
void __hipRegisterFunction(void*, const void* stub, char*, const char* name) { kernel_names()[stub] = name; }

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, hipStream_t stream) {
  configuration = {grid, block, shared_bytes, stream};
  return result(hipSuccess);
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, hipStream_t* stream) {
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *stream = configuration.stream;
  return result(hipSuccess);
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t, hipStream_t) {
  if (block.x * block.y * block.z > 1024) return result(hipErrorInvalidConfiguration);
  std::printf("launch %s<<<%u, %u>>>(%d)\n", kernel_names().at(kernel).c_str(), grid.x, block.x,
              *static_cast<int*>(arguments[0]));
  return result(hipSuccess);
}
}
