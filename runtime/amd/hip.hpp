// The HIP runtime, opened at run time: the functions and numbers that we use, which HIP 5, 6 and 7 have in common.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include "runtime/platform/error.hpp"

struct ihipEvent_t;
struct ihipMemGenericAllocationHandle;
struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;

namespace cuferry::runtime::hip {

using Event = ihipEvent_t*;
using Function = ihipModuleSymbol_t*;
using Module = ihipModule_t*;
using Pages = ihipMemGenericAllocationHandle*;
using Stream = ihipStream_t*;

// HIP numbers its errors as CUDA does.
using Status = int;

using MemoryHandle = std::array<char, 64>;

enum class Attribute : int {
  pins_in_place = 4,
  clock_khz = 5,
  integrated = 16,
  cache_bytes = 19,
  migrates_memory = 24,
  threads_per_block = 56,
  threads_per_processor = 57,
  memory_bus_bits = 59,
  memory_clock_khz = 60,
  processors = 63,
  pci_bus = 67,
  pci_device = 68,
  pci_domain = 69,
  shared_per_block = 74,
  wave_size = 87,
  maps_memory = 89,
  wall_clock_khz = 10017,
};

enum class FunctionAttribute : int { shared_bytes = 1, local_bytes = 3, registers = 4 };

inline constexpr int copy_by_address = 4;
inline constexpr int stack_limit = 0;
inline constexpr unsigned non_blocking_stream = 1;
inline constexpr unsigned untimed_event = 2;
inline constexpr unsigned portable_and_mapped = 3;
inline constexpr unsigned coherent = 0x40000000;

cudaError_t code_of(Status status);
std::string name_of(Status status);

// Throws the status as CUDA's error. Any but a lack of memory is reported too, as the API layer has checked the call.
void check(Status status, const char* function);

void* find_symbol(const char* name);

// True once the process has begun to tear HIP down, after which nothing of it may be called or read.
bool is_unloading();

// Runs at exit just before that, if the owner still lives.
void before_unloading(std::weak_ptr<void> owner, std::function<void()> work);

template <class... Parameters>
class Entry {
 public:
  explicit Entry(const char* name) : name_(name), address_(reinterpret_cast<decltype(address_)>(find_symbol(name))) {}

  bool exists() const { return address_ != nullptr; }
  void operator()(Parameters... arguments) const { check(attempt(arguments...), name_); }

  Status attempt(Parameters... arguments) const noexcept {
    if (is_unloading()) return cudaErrorCudartUnloading;
    return address_ ? address_(arguments...) : Status{cudaErrorCallRequiresNewerDriver};
  }

 private:
  const char* name_;
  Status (*address_)(Parameters...);
};

struct Runtime {
  using Size = std::size_t;

  Entry<int*> get_version{"hipRuntimeGetVersion"};
  Entry<> take_last_error{"hipGetLastError"};
  Entry<int*> count_devices{"hipGetDeviceCount"};
  Entry<int> set_device{"hipSetDevice"};
  Entry<void*, int> get_properties_5{"hipGetDeviceProperties"};
  Entry<void*, int> get_properties_6{"hipGetDevicePropertiesR0600"};
  Entry<int*, Attribute, int> get_attribute{"hipDeviceGetAttribute"};
  Entry<void*, int> get_uuid{"hipDeviceGetUuid"};
  Entry<Size*, int> get_total_memory{"hipDeviceTotalMem"};
  Entry<int, Size> set_limit{"hipDeviceSetLimit"};
  Entry<int*, int, int> can_access_peer{"hipDeviceCanAccessPeer"};
  Entry<int, unsigned> enable_peer_access{"hipDeviceEnablePeerAccess"};

  Entry<Size*, Size*> get_memory_info{"hipMemGetInfo"};
  Entry<void**, Size> allocate{"hipMalloc"};
  Entry<void**, Size, unsigned> allocate_managed{"hipMallocManaged"};
  Entry<void**, Size, unsigned> allocate_host{"hipHostMalloc"};
  Entry<void*> free{"hipFree"};
  Entry<void*> free_host{"hipHostFree"};
  Entry<void*, Size, unsigned> register_host{"hipHostRegister"};
  Entry<void*> unregister_host{"hipHostUnregister"};
  Entry<void**, void*, unsigned> get_device_pointer{"hipHostGetDevicePointer"};
  Entry<const void*, Size, int, int> advise{"hipMemAdvise"};
  Entry<void**, Size*, void*> get_address_range{"hipMemGetAddressRange"};
  Entry<MemoryHandle*, void*> get_shared_handle{"hipIpcGetMemHandle"};
  Entry<void**, MemoryHandle, unsigned> open_shared{"hipIpcOpenMemHandle"};
  Entry<void*> close_shared{"hipIpcCloseMemHandle"};

  // The two records are laid out as CUDA's from ROCm 6 on.
  Entry<void**, Size, Size, void*, unsigned long long> reserve_addresses{"hipMemAddressReserve"};
  Entry<void*, Size> free_addresses{"hipMemAddressFree"};
  Entry<Pages*, Size, const void*, unsigned long long> create_pages{"hipMemCreate"};
  Entry<Pages> release_pages{"hipMemRelease"};
  Entry<void*, Size, Size, Pages, unsigned long long> map{"hipMemMap"};
  Entry<void*, Size> unmap{"hipMemUnmap"};
  Entry<void*, Size, const void*, Size> set_access{"hipMemSetAccess"};
  Entry<int*, Pages, int, unsigned long long> export_pages{"hipMemExportToShareableHandle"};
  Entry<Pages*, void*, int> import_pages{"hipMemImportFromShareableHandle"};

  Entry<void*, const void*, Size, int, Stream> copy{"hipMemcpyAsync"};
  Entry<void*, Size, const void*, Size, Size, Size, int, Stream> copy_rows{"hipMemcpy2DAsync"};
  Entry<void*, int, Size, Stream> fill_8{"hipMemsetAsync"};
  Entry<void*, unsigned short, Size, Stream> fill_16{"hipMemsetD16Async"};
  Entry<void*, int, Size, Stream> fill_32{"hipMemsetD32Async"};
  Entry<void*, Size, int, Size, Size, Stream> fill_rows{"hipMemset2DAsync"};
  Entry<const void*, Size, int, Stream> prefetch{"hipMemPrefetchAsync"};
  Entry<Stream, void*, std::uint32_t, unsigned, std::uint32_t> await_32{"hipStreamWaitValue32"};
  Entry<Stream, void*, std::uint64_t, unsigned, std::uint64_t> await_64{"hipStreamWaitValue64"};
  Entry<Stream, void*, std::uint32_t, unsigned> write_32{"hipStreamWriteValue32"};
  Entry<Stream, void*, std::uint64_t, unsigned> write_64{"hipStreamWriteValue64"};

  Entry<Stream*, unsigned, int> create_stream{"hipStreamCreateWithPriority"};
  Entry<Stream*, std::uint32_t, const std::uint32_t*> create_masked_stream{"hipExtStreamCreateWithCUMask"};
  Entry<Stream> synchronize{"hipStreamSynchronize"};
  Entry<Stream, Event, unsigned> await_event{"hipStreamWaitEvent"};
  Entry<Stream, void (*)(Stream, Status, void*), void*, unsigned> add_callback{"hipStreamAddCallback"};
  Entry<Event*, unsigned> create_event{"hipEventCreateWithFlags"};
  Entry<Event, Stream> record_event{"hipEventRecord"};
  Entry<Event> query_event{"hipEventQuery"};
  Entry<float*, Event, Event> elapsed_time{"hipEventElapsedTime"};

  Entry<Module*, const void*> load_module{"hipModuleLoadData"};
  Entry<Module> unload_module{"hipModuleUnload"};
  Entry<Function*, Module, const char*> get_function{"hipModuleGetFunction"};
  Entry<void**, Size*, Module, const char*> get_global{"hipModuleGetGlobal"};
  Entry<int*, FunctionAttribute, Function> get_function_attribute{"hipFuncGetAttribute"};
  Entry<int*, Function, int, Size> get_occupancy{"hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"};
  Entry<Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, void**, void**> launch{
      "hipModuleLaunchKernel"};

  int version = 0;  // 603 for 6.3
  int device_count = 0;
};

// Opens and starts HIP at the first call. With no HIP or no GPU it says why, once, and throws cudaErrorNoDevice.
const Runtime& runtime();

}  // namespace cuferry::runtime::hip
