// A mock libamdhip64 over the cpu target's runtime, with HIP 5's habits: each call overwrites the last error, and
// the device has 64 lanes and capability 9.0. Kernels that a real hipcc built cannot run, so their launches are
// printed. For a kernel NAME of a loaded code object, the program's own function play_NAME runs in the stream's order.
//
// MOCK_HIP_GPUS lists the devices' architectures, and MOCK_HIP_VERSION gives the version's number.
#include <dlfcn.h>
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

#include "hip_code_object.hpp"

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

thread_local int current_device = 0;

std::vector<std::string> architectures() {
  const char* list = std::getenv("MOCK_HIP_GPUS");
  std::istringstream words(list ? list : "gfx906");
  std::vector<std::string> found;
  for (std::string word; words >> word;) found.push_back(word);
  return found;
}

int version() {
  const char* given = std::getenv("MOCK_HIP_VERSION");
  return given ? std::stoi(given) : 50700000;
}

bool is_device(int device) { return device >= 0 && device < static_cast<int>(architectures().size()); }

struct Loaded {
  int device;
  const CodeObject* code;  // of a module or a kernel
  std::string kernel;
};

// The streams, modules and kernels that belong to one device.
std::mutex owners_mutex;
std::map<const void*, Loaded>& owners() {
  static auto& all = *new std::map<const void*, Loaded>;
  return all;
}

void remember(const void* handle, const Loaded& loaded) {
  const std::lock_guard<std::mutex> lock(owners_mutex);
  owners()[handle] = loaded;
}

const Loaded* recall(const void* handle) {
  const std::lock_guard<std::mutex> lock(owners_mutex);
  return owners().contains(handle) ? &owners().at(handle) : nullptr;
}

template <class... Arguments>
int call_cpu(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

int cudaGetLastError();
int cudaFree(void*);

static hipError_t result(int status) {
  cudaGetLastError();
  return last_error = static_cast<hipError_t>(status);
}

// For functions whose arguments mean the same on both sides. Each travels as one word.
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
RUNTIME(DeviceSynchronize) RUNTIME(DeviceReset)
RUNTIME(DeviceGetPCIBusId) RUNTIME(Memcpy2D) RUNTIME(Memcpy2DAsync) RUNTIME(Memset2DAsync)
RUNTIME(MemGetInfo) RUNTIME(Malloc) RUNTIME(MallocPitch)
RUNTIME(MallocManaged) RUNTIME(Free) RUNTIME(HostRegister) RUNTIME(HostUnregister) RUNTIME(HostGetDevicePointer)
RUNTIME(Memcpy) RUNTIME(MemcpyAsync) RUNTIME(Memset) RUNTIME(MemsetAsync) RUNTIME(MemcpyToSymbol)
RUNTIME(MemcpyFromSymbol) RUNTIME(StreamCreate) RUNTIME(StreamCreateWithFlags) RUNTIME(StreamDestroy)
RUNTIME(StreamQuery) RUNTIME(StreamSynchronize) RUNTIME(StreamWaitEvent) RUNTIME(StreamAddCallback)
RUNTIME(EventCreate) RUNTIME(EventCreateWithFlags) RUNTIME(EventDestroy) RUNTIME(EventRecord) RUNTIME(EventQuery)
RUNTIME(EventSynchronize) RUNTIME(EventElapsedTime)
FORWARD(hipHostMalloc, cudaHostAlloc, c &= ~long{hipHostMallocCoherent}) FORWARD(hipHostFree, cudaFreeHost, (void)0)
DRIVER(Init, Init) DRIVER(DeviceGetName, DeviceGetName) FORWARD(hipDeviceTotalMem, cuDeviceTotalMem, (b = 0, cudaFree(nullptr)))
DRIVER(ModuleLoad, ModuleLoad) DRIVER(MemsetD16Async, MemsetD16Async)
DRIVER(MemcpyHtoD, MemcpyHtoD) DRIVER(MemcpyDtoH, MemcpyDtoH) DRIVER(MemcpyDtoD, MemcpyDtoD)
DRIVER(MemcpyHtoDAsync, MemcpyHtoDAsync) DRIVER(MemcpyDtoHAsync, MemcpyDtoHAsync)
DRIVER(MemcpyDtoDAsync, MemcpyDtoDAsync) DRIVER(MemsetD8, MemsetD8) DRIVER(MemsetD16, MemsetD16)
DRIVER(MemsetD32, MemsetD32) DRIVER(MemsetD8Async, MemsetD8Async) DRIVER(MemsetD32Async, MemsetD32Async)
RUNTIME(IpcGetMemHandle) RUNTIME(IpcCloseMemHandle) DRIVER(MemGetAddressRange, MemGetAddressRange)
DRIVER(StreamWaitValue32, StreamWaitValue32) DRIVER(StreamWaitValue64, StreamWaitValue64)
DRIVER(StreamWriteValue32, StreamWriteValue32) DRIVER(StreamWriteValue64, StreamWriteValue64)
DRIVER(MemAddressReserve, MemAddressReserve) DRIVER(MemAddressFree, MemAddressFree) DRIVER(MemCreate, MemCreate)
DRIVER(MemRelease, MemRelease) DRIVER(MemMap, MemMap) DRIVER(MemUnmap, MemUnmap) DRIVER(MemSetAccess, MemSetAccess)
DRIVER(MemExportToShareableHandle, MemExportToShareableHandle)
FORWARD(hipMemImportFromShareableHandle, cuMemImportFromShareableHandle, b = version() < 70100000 ? *(int*)b : b)
    // clang-format on

    hipError_t hipGetLastError() {
  const int of_launch = cudaGetLastError();
  const hipError_t error = of_launch ? static_cast<hipError_t>(of_launch) : last_error;
  last_error = hipSuccess;
  return error;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  if (!properties || !is_device(device)) return result(properties ? hipErrorInvalidDevice : hipErrorInvalidValue);
  *properties = {};
  std::strcpy(properties->name, "Mock DCU");
  std::strcpy(properties->gcnArchName, architectures()[device].c_str());
  properties->warpSize = 64;
  properties->major = 9;
  properties->multiProcessorCount = 60;
  properties->maxThreadsPerBlock = 1024;
  properties->maxThreadsPerMultiProcessor = 2560;
  properties->sharedMemPerBlock = 65536;
  return result(hipSuccess);
}

hipError_t hipRuntimeGetVersion(int* number) { return *number = version(), result(hipSuccess); }

hipError_t hipIpcOpenMemHandle(void** block, hipIpcMemHandle_t handle, unsigned flags) {
  return result(call_cpu("cudaIpcOpenMemHandle", block, handle, flags));
}

hipError_t hipGetDeviceCount(int* count) {
  if (const int status = call_cpu("cudaGetDeviceCount", count)) return result(status);
  *count = architectures().size();
  return result(*count ? hipSuccess : hipErrorNoDevice);
}

hipError_t hipGetDevice(int* device) { return *device = current_device, result(hipSuccess); }

hipError_t hipSetDevice(int device) {
  if (is_device(device)) current_device = device;
  return result(is_device(device) ? hipSuccess : hipErrorInvalidDevice);
}

hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) { return *can = device != peer, result(hipSuccess); }

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned) {
  static bool enabled[8][8];
  if (enabled[current_device][peer]) return result(hipErrorPeerAccessAlreadyEnabled);
  enabled[current_device][peer] = true;
  std::printf("device %d reaches %d\n", current_device, peer);
  return result(hipSuccess);
}

// By their names in HIP's header, so that a caller's numbers are checked.
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  const std::map<int, int> values{{hipDeviceAttributeCanUseHostPointerForRegisteredMem, 0},
                                  {hipDeviceAttributeClockRate, 1700000},
                                  {hipDeviceAttributeIntegrated, device},
                                  {hipDeviceAttributeL2CacheSize, 8 << 20},
                                  {hipDeviceAttributeMaxSharedMemoryPerBlock, 65536},
                                  {hipDeviceAttributeMaxThreadsPerBlock, 1024},
                                  {hipDeviceAttributeMaxThreadsPerMultiProcessor, 2560},
                                  {hipDeviceAttributeMemoryBusWidth, 4096},
                                  {hipDeviceAttributeMemoryClockRate, 1200000},
                                  {hipDeviceAttributeMultiprocessorCount, 60 + device},
                                  {hipDeviceAttributePciBusId, 0xC1 + device},
                                  {hipDeviceAttributePciDeviceId, 3},
                                  {hipDeviceAttributePciDomainID, 2},
                                  {hipDeviceAttributeWarpSize, 64}};
  if (!values.contains(attribute)) return result(hipErrorInvalidValue);
  return *value = values.at(attribute), result(hipSuccess);
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  const int status = call_cpu("cudaStreamCreateWithPriority", stream, flags, priority);
  remember(*stream, {current_device, nullptr, ""});
  return result(status);
}

hipError_t hipExtStreamCreateWithCUMask(hipStream_t* stream, uint32_t words, const uint32_t* mask) {
  if (words < 2 || (mask[0] & mask[1]) != UINT32_MAX) return result(hipErrorInvalidValue);
  std::puts("a hardware queue of its own");
  return hipStreamCreateWithPriority(stream, hipStreamNonBlocking, 0);
}

int mock_set_limit(int limit, size_t bytes) __asm__("hipDeviceSetLimit");
int mock_set_limit(int limit, size_t bytes) {
  if (limit != 0) return result(hipErrorUnsupportedLimit);
  if (bytes > (version() < 60400000 ? 16384 : 131004)) return result(hipErrorInvalidValue);
  if (bytes > 4096) std::printf("stack of %zu\n", bytes);
  return result(hipSuccess);
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  cudaFree(nullptr);
  if (!CodeObject::is_one(image)) return result(call_cpu("cuModuleLoadData", module, image));
  auto* code = new CodeObject(image, [](size_t size) {
    char* memory = nullptr;
    return call_cpu("cudaMallocManaged", &memory, size, 1U), memory;
  });
  const std::map<std::string, int> machines{{"gfx906", 0x2F}, {"gfx90a", 0x3F}, {"gfx942", 0x4C}, {"gfx1100", 0x41}};
  const std::string target = architectures()[current_device];
  if (machines.at(target.substr(0, target.find(':'))) != code->machine) return result(hipErrorNoBinaryForGpu);
  remember(*module = reinterpret_cast<hipModule_t>(code), {current_device, code, ""});
  return result(hipSuccess);
}

hipError_t hipModuleUnload(hipModule_t module) {
  return result(recall(module) ? 0 : call_cpu("cuModuleUnload", module));
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* size, hipModule_t module, const char* name) {
  if (!recall(module)) return result(call_cpu("cuModuleGetGlobal", address, size, module, name));
  return result((*address = recall(module)->code->find(name)) ? hipSuccess : hipErrorNotFound);
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  const Loaded* loaded = recall(module);
  if (!loaded) return result(call_cpu("cuModuleGetFunction", function, module, name));
  *function = reinterpret_cast<hipFunction_t>(loaded->code->find(name + std::string(".kd")));
  if (*function) remember(*function, {loaded->device, loaded->code, name});
  return result(*function ? hipSuccess : hipErrorNotFound);
}

// A kernel's descriptor starts with its shared and private bytes.
hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  if (!recall(function)) return result(call_cpu("cuFuncGetAttribute", value, attribute, function));
  const int* sizes = reinterpret_cast<const int*>(function);
  *value = attribute == HIP_FUNC_ATTRIBUTE_NUM_REGS ? 24 : sizes[attribute == HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES];
  return result(hipSuccess);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int threads,
                                                              size_t shared_bytes) {
  if (recall(function)) return *blocks = 1280 / threads, result(hipSuccess);
  return result(call_cpu("cuOccupancyMaxActiveBlocksPerMultiprocessor", blocks, function, threads, shared_bytes));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned x, unsigned y, unsigned z, unsigned width,
                                 unsigned height, unsigned depth, unsigned shared_bytes, hipStream_t stream,
                                 void** arguments, void** extra) {
  cudaFree(nullptr);
  const Loaded* kernel = recall(function);
  if (!kernel)
    return result(
        call_cpu("cuLaunchKernel", function, x, y, z, width, height, depth, shared_bytes, stream, arguments, extra));
  if (kernel->device != current_device || recall(stream)->device != current_device)
    return result(hipErrorInvalidDevice);
  if (extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER || extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE ||
      extra[4] != HIP_LAUNCH_PARAM_END)
    return result(hipErrorInvalidValue);
  using Play = void(const char* parameters, unsigned threads, const std::function<void*(const char*)>& symbol);
  auto* play = reinterpret_cast<Play*>(dlsym(RTLD_DEFAULT, ("play_" + kernel->kernel).c_str()));
  if (!play) return result(hipErrorInvalidDeviceFunction);
  const char* packed = static_cast<const char*>(extra[1]);
  const std::vector<char> parameters(packed, packed + *static_cast<size_t*>(extra[3]));
  // Before 6.1, HIP reads one of the hidden arguments from behind the parameters.
  const char* behind = packed + parameters.size();
  if (version() < 60100000 && std::count(behind, behind + 256, 0) != 256) return result(hipErrorInvalidValue);
  using Job = std::function<void()>;
  auto* job = new Job([=] {
    play(parameters.data(), x * y * z * width * height * depth,
         [=](const char* name) { return kernel->code->find(name); });
  });
  const auto run_job = [](void* data) {
    (*static_cast<Job*>(data))();
    delete static_cast<Job*>(data);
  };
  return result(call_cpu("cudaLaunchHostFunc", stream, +run_job, job));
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
