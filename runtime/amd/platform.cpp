// AMD's GPUs as a platform.
#include "runtime/platform/platform.hpp"

#include <algorithm>

#include <cuda.h>
#include "runtime/amd/bundle.hpp"
#include "runtime/amd/image.hpp"
#include "runtime/platform/stored_module.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

// Before it, hipMemAllocationProp had another layout, or the functions did nothing.
constexpr int first_hip_with_mappings = 600;

// Before it, hipMemImportFromShareableHandle took the address of a descriptor.
constexpr int first_hip_importing_by_value = 701;

const hip::Runtime& mapping_runtime(int ordinal) {
  const hip::Runtime& hip = Gpu::at(ordinal).use();
  if (hip.version < first_hip_with_mappings) fail(cudaErrorNotSupported, "cuMemMap and its kin need ROCm 6 or newer");
  return hip;
}

class GpuPages final : public PhysicalMemory {
 public:
  GpuPages(std::size_t size, int ordinal, bool shareable) {
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, ordinal};
    if (shareable) properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    mapping_runtime(ordinal).create_pages(&pages_, size, &properties, 0);
  }
  GpuPages(int file, int ordinal) {
    const hip::Runtime& hip = mapping_runtime(ordinal);
    void* handle = hip.version < first_hip_importing_by_value ? &file : reinterpret_cast<void*>(std::intptr_t{file});
    hip.import_pages(&pages_, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
  }
  ~GpuPages() override { hip::runtime().release_pages.attempt(pages_); }

  void map(void* address, std::size_t size) override { hip::runtime().map(address, size, 0, pages_, 0); }
  int export_file() override {
    int file = -1;
    hip::runtime().export_pages(&file, pages_, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
    return file;
  }

 private:
  hip::Pages pages_ = nullptr;
};

class GpuAddresses final : public AddressRange {
 public:
  // HIP may ignore the alignment.
  GpuAddresses(std::size_t size, std::size_t alignment, void* hint) : size_(size), alignment_(alignment) {
    const hip::Runtime& hip = mapping_runtime(0);
    hip.reserve_addresses(&block_, size_, alignment, hint, 0);
    if (begin() == block_) return;
    hip.free_addresses(block_, size_);
    hip.reserve_addresses(&block_, size_ += alignment, 0, nullptr, 0);
  }
  ~GpuAddresses() override { hip::runtime().free_addresses.attempt(block_, size_); }

  char* begin() const override {
    return reinterpret_cast<char*>(round_up(reinterpret_cast<std::uintptr_t>(block_), alignment_));
  }
  void unmap(void* address, std::size_t size) override { hip::runtime().unmap(address, size); }
  void protect(void* address, std::size_t size, cudaMemAccessFlags access, int ordinal, cudaMemAccessFlags) override {
    const cudaMemAccessDesc wanted{{cudaMemLocationTypeDevice, ordinal}, access};
    hip::runtime().set_access(address, size, &wanted, 1);
  }

 private:
  void* block_ = nullptr;
  std::size_t size_, alignment_;
};

// So that the host's choices match warpSize and __CUDA_ARCH__ in the program's kernels, and a grid that it sizes for a
// barrier fits.
void take_shape_from(Device& device, std::span<const char* const> images) {
  int capability = 0;
  for (const char* image : images) {
    try {
      const Bundle bundle({image, std::nullopt, ""});
      if (bundle.whole.empty()) continue;
      device.warp_size = std::max<int>(device.warp_size, bundle.description.header().warp_size);
      if (bundle.description.header().needs & amd::needs_grid_sync)
        device.processors = Gpu::at(device.ordinal).cooperative_processors();
      for (const amd::Kernel& kernel : bundle.description.kernels())
        capability = std::max<int>(capability, kernel.cuda_arch);
    } catch (const Refusal&) {
      continue;  // the first use of the module reports why
    }
  }
  if (capability) device.capability = capability;
}

class GpuPlatform final : public Platform {
 public:
  int device_count() override { return hip::runtime().device_count; }

  Device describe(int ordinal, std::span<const char* const> images) override {
    using enum hip::Attribute;
    const hip::Runtime& hip = hip::runtime();
    const Gpu& gpu = Gpu::at(ordinal);
    Device device;
    device.ordinal = ordinal;
    device.name = gpu.name();
    device.uuid.resize(sizeof(CUuuid));
    hip.get_uuid.attempt(device.uuid.data(), ordinal);
    device.bus = {gpu.attribute(pci_domain), gpu.attribute(pci_bus), gpu.attribute(pci_device)};
    hip.get_total_memory(&device.memory, ordinal);
    device.processors = gpu.attribute(processors);
    device.clock_khz = gpu.attribute(clock_khz);
    if (const int khz = gpu.attribute(memory_clock_khz)) device.memory_clock_khz = khz;
    if (const int bits = gpu.attribute(memory_bus_bits)) device.memory_bus_bits = bits;
    device.cache_bytes = gpu.attribute(cache_bytes);
    device.threads_per_block = gpu.attribute(threads_per_block);
    device.threads_per_processor = gpu.attribute(threads_per_processor);
    device.blocks_per_processor = device.threads_per_processor / std::max(1, gpu.attribute(wave_size));
    device.shared_per_processor = device.shared_per_block_opt_in = device.shared_per_block =
        gpu.attribute(shared_per_block);
    device.integrated = gpu.attribute(integrated);
    device.host_atomics = false;
    device.pins_in_place = gpu.attribute(pins_in_place);
    device.maps_memory = hip.version >= first_hip_with_mappings && gpu.attribute(maps_memory);
    device.migrates_memory = gpu.attribute(migrates_memory);
    for (int peer = 0; peer < hip.device_count; ++peer) {
      int can = 0;
      if (peer != ordinal) hip.can_access_peer(&can, ordinal, peer);
      if (can) device.peers.push_back(peer);
    }
    take_shape_from(device, images);
    return device;
  }

  std::shared_ptr<Session> open_session(const Device& device) override { return std::make_shared<GpuSession>(device); }

  std::shared_ptr<const Image> load(const ImageSource& source, Session* session) override {
    return load_gpu_image(source, static_cast<GpuSession*>(session));
  }

  std::string machine_code(const ImageSource& source) override try {
    return std::string(Bundle(source).whole);
  } catch (const Refusal& refusal) {
    refuse(source, refusal);
  }

  std::string architecture(int ordinal) override { return Gpu::at(ordinal).architecture(); }

  std::shared_ptr<void> allocate(std::size_t size, Residence residence, int ordinal) override {
    return Gpu::at(ordinal).allocate(size, residence);
  }

  std::shared_ptr<void> upload(std::span<const std::byte> bytes, int ordinal) override {
    auto block = allocate(bytes.size(), Residence::device, ordinal);
    Gpu::at(ordinal).copy_now(block.get(), bytes.data(), bytes.size());
    return block;
  }

  // The end is not put off, as the program may free or register the memory again at once.
  std::shared_ptr<void> pin(void* address, std::size_t size, int ordinal) override {
    const hip::Runtime& hip = Gpu::at(ordinal).use();
    hip.register_host(address, size, hip::portable_and_mapped);
    std::shared_ptr<void> pinned(address, [&hip](void* ended) { hip.unregister_host.attempt(ended); });
    void* on_device = nullptr;
    hip.get_device_pointer(&on_device, address, 0);
    return {pinned, on_device};
  }

  std::size_t free_memory(int ordinal) override {
    std::size_t free = 0, total = 0;
    Gpu::at(ordinal).use().get_memory_info(&free, &total);
    return free;
  }

  void open_peer(int ordinal, int peer) override {
    const hip::Status status = Gpu::at(ordinal).use().enable_peer_access.attempt(peer, 0);
    if (status != cudaErrorPeerAccessAlreadyEnabled) hip::check(status, "hipDeviceEnablePeerAccess");
  }

  // HIP numbers these six as CUDA does. A hint that it refuses changes no result.
  void advise(const void* address, std::size_t size, cudaMemoryAdvise advice, int ordinal) override {
    hip::runtime().advise.attempt(address, size, advice, ordinal);
  }

  SharedHandle share(void* begin, std::size_t, int ordinal) override {
    SharedHandle handle{};
    Gpu::at(ordinal).use().get_shared_handle(&handle, begin);
    return handle;
  }

  SharedBlock open_shared(const SharedHandle& handle, int ordinal) override {
    Gpu& gpu = Gpu::at(ordinal);
    const hip::Runtime& hip = gpu.use();
    void *begin = nullptr, *base = nullptr;
    const hip::Status status = hip.open_shared.attempt(&begin, handle, cudaIpcMemLazyEnablePeerAccess);
    require(status == cudaSuccess, hip::code_of(status));
    SharedBlock block{{begin, [&gpu](void* closed) {
                         gpu.when_idle([closed](const hip::Runtime& idle) { idle.close_shared.attempt(closed); });
                       }}};
    hip.get_address_range(&base, &block.size, begin);
    block.size -= static_cast<char*>(begin) - static_cast<char*>(base);
    return block;
  }

  std::shared_ptr<PhysicalMemory> create_physical(std::size_t size, int ordinal, bool shareable) override {
    return std::make_shared<GpuPages>(size, ordinal, shareable);
  }

  std::shared_ptr<PhysicalMemory> import_physical(int file, int ordinal) override {
    return std::make_shared<GpuPages>(file, ordinal);
  }

  std::shared_ptr<AddressRange> reserve(std::size_t size, std::size_t alignment, void* hint) override {
    return std::make_shared<GpuAddresses>(size, alignment, hint);
  }
};

}  // namespace

const char platform_name[] = "amd";

Platform& platform() { return immortal<GpuPlatform>(); }

}  // namespace cuferry::runtime
