// The CPU as a platform.
#include "runtime/platform/platform.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runtime/cpu/devices.hpp"
#include "runtime/cpu/execution/execution.hpp"
#include "runtime/cpu/execution/processor.hpp"
#include "runtime/cpu/image.hpp"
#include "runtime/cpu/managed_image.hpp"
#include "runtime/cpu/memory.hpp"
#include "runtime/cpu/module_file.hpp"
#include "runtime/cpu/session.hpp"
#include "runtime/cpu/shared_pages.hpp"
#include "runtime/platform/support.hpp"

// cuferry/api/common.h defines it in programs that rehearse another GPU.
extern "C" [[gnu::weak, gnu::visibility("default")]] int __cuferry_rehearsed_limits_1[3];

namespace cuferry::runtime {
namespace {

// clock64() counts nanoseconds.
constexpr int clock_khz = 1000000;

class HostPlatform final : public Platform {
 public:
  int device_count() override { return host_devices().visible.size(); }

  // The device is the one that the program was compiled for, so that the host's choices match __CUDA_ARCH__.
  Device describe(int ordinal, std::span<const char* const> images) override {
    Device device;
    device.ordinal = ordinal;
    device.name = host_device_name();
    const int index = host_devices().visible.at(ordinal);
    device.uuid = host_device_uuid(index);
    device.bus.bus = index;
    for (int peer = 0; peer < device_count(); ++peer) {
      if (peer != ordinal) device.peers.push_back(peer);
    }
    device.memory = host_device_memory();
    device.processors = cpu::worker_count();
    device.blocks_per_processor = cpu::resident_blocks_per_worker;
    device.clock_khz = clock_khz;
    device.cache_bytes = std::max<long>(sysconf(_SC_LEVEL2_CACHE_SIZE), 1 << 20);
    if (const int* limits = __cuferry_rehearsed_limits_1) {
      device.warp_size = limits[0];
      device.threads_per_block = limits[1];
      device.shared_per_block = limits[2];
      device.poisons_memory = true;
    }
    for (const char* image : images) {
      const auto module = peek_descriptor(image);
      if (!module) continue;
      device.capability = std::max<int>(device.capability, module->cuda_arch);
      device.warp_size = std::max<int>(device.warp_size, module->warp_size);
      device.threads_per_block = module->max_threads_per_block;
      device.shared_per_block = module->shared_bytes_per_block;
      device.poisons_memory = module->poisons_memory;
    }
    device.threads_per_processor = std::max(device.threads_per_processor, device.threads_per_block);
    // Only NVIDIA's limit can be raised by a kernel's attribute.
    if (device.shared_per_block != Device().shared_per_block) device.shared_per_block_opt_in = device.shared_per_block;
    device.shared_per_processor = device.shared_per_block_opt_in + 1024;
    poisons_memory_ = device.poisons_memory;
    return device;
  }

  std::shared_ptr<Session> open_session(const Device& device) override { return std::make_shared<HostSession>(device); }
  std::shared_ptr<const Image> load(const ImageSource& source, Session* session) override {
    return session || !has_several_devices() ? load_host_image(source) : load_managed_image(source);
  }
  std::string machine_code(const ImageSource& source) override try {
    return std::string(ModuleFile(source).bytes());
  } catch (const Refusal& refusal) {
    refuse(source, refusal);
  }
  std::string architecture(int) override { return cpu::own_architecture(); }
  std::shared_ptr<void> allocate(std::size_t size, Residence residence, int ordinal) override {
    const std::shared_lock clearing(page_movement());
    auto block = allocate_host_block(size, residence, ordinal);
    if (poisons_memory_ && residence != Residence::host) std::memset(block.get(), 0xFF, size);
    return block;
  }
  std::shared_ptr<void> upload(std::span<const std::byte> bytes, int ordinal) override {
    const std::shared_lock writing(page_movement());
    auto block = allocate_host_block(bytes.size(), Residence::device, ordinal);
    std::memcpy(block.get(), bytes.data(), bytes.size());
    return block;
  }
  std::shared_ptr<void> pin(void* address, std::size_t, int) override {
    return {address, [](void*) {}};
  }
  std::size_t free_memory(int ordinal) override { return free_host_memory(ordinal); }
  SharedHandle share(void* begin, std::size_t size, int) override {
    return share_host_block({static_cast<char*>(begin), size});
  }
  SharedBlock open_shared(const SharedHandle& handle, int) override { return open_shared_block(handle); }
  std::shared_ptr<PhysicalMemory> create_physical(std::size_t size, int ordinal, bool shareable) override {
    return create_host_pages(size, ordinal, shareable);
  }
  std::shared_ptr<PhysicalMemory> import_physical(int file, int) override { return import_host_pages(file); }
  std::shared_ptr<AddressRange> reserve(std::size_t size, std::size_t alignment, void* hint) override {
    return reserve_host_addresses(size, alignment, hint);
  }

 private:
  // Managed variables must have their addresses even where there is no device.
  static bool has_several_devices() try { return host_devices().visible.size() > 1; } catch (const Error&) {
    return false;
  }

  bool poisons_memory_ = false;
};

}  // namespace

const char platform_name[] = "cpu";

Platform& platform() { return immortal<HostPlatform>(); }

}  // namespace cuferry::runtime
