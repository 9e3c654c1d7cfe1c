// All that the API layer needs from a platform. Each library links one implementation of platform().
// Any thread may call any function. Those marked "blocks" are called without the API's lock, and nothing here,
// destructors included, calls back into the API layer. Failures are thrown as Error.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/platform/commands.hpp"
#include "runtime/platform/device.hpp"
#include "runtime/platform/error.hpp"

namespace cuferry::runtime {

struct Variable {
  std::string name;
  void* address = nullptr;
  std::size_t size = 0;
  bool constant = false;
  bool managed = false;
  bool has_own_pages = false;
};

class Session;

// A loaded module, with variables of its own.
class Image : public std::enable_shared_from_this<Image> {
 public:
  virtual ~Image() = default;
  virtual std::shared_ptr<const Kernel> find_kernel(std::string_view name) const = 0;  // null if absent
  virtual std::vector<std::string> kernel_names() const = 0;
  virtual std::vector<Variable> variables() const = 0;

  // Of an image that was loaded for no session: the one that a session runs. That is this one, or else one with the
  // kernels and the other variables, which leaves the managed variables to this one. Blocks.
  virtual std::shared_ptr<const Image> instance_for(Session&) const { return shared_from_this(); }
};

// The bytes of a module. Most callers of CUDA do not say how many there are.
struct ImageSource {
  const char* data = nullptr;
  std::optional<std::size_t> size;
  std::string origin;  // for messages
  // The caller's logs, if it keeps any. Errors are printed otherwise.
  std::string* errors = nullptr;
  std::string* notes = nullptr;
};

// A point in a queue.
class Marker {
 public:
  virtual ~Marker() = default;
  virtual bool reached() const = 0;
  virtual void hasten() const = 0;  // someone is polling it
  virtual void wait() const = 0;    // blocks
  // Both are timed, and have been reached.
  virtual std::chrono::nanoseconds since(const Marker& start) const = 0;
};

// Runs commands in order, independently of every other queue. Its work outlives it.
class Queue {
 public:
  virtual ~Queue() = default;
  virtual void submit(Command command) = 0;  // a pageable copy may block
  virtual void await(std::shared_ptr<const Marker> marker) = 0;
  virtual std::shared_ptr<const Marker> mark(bool timed = false) = 0;
  virtual std::size_t backlog() = 0;  // may count work that has ended since the last marker

  // Calls `submit` with the vendor's stream, for a library of that vendor's to put work in. May block.
  virtual void lend(const std::function<void(void*)>& /*submit*/) { fail(cudaErrorNotSupported); }
};

// The device's side of a context.
class Session {
 public:
  virtual ~Session() = default;
  virtual std::shared_ptr<Queue> make_queue(int priority) = 0;
  virtual void flush_output() = 0;  // what kernels have printed

  // Every device of the process, by ordinal, for kernels that ask.
  std::vector<const Device*> devices;
  // The first fault of a kernel. After one, only host calls still run.
  std::atomic<cudaError_t> fault{cudaSuccess};
  // By cudaLimit, with CUDA's defaults.
  std::array<std::atomic<std::size_t>, cudaLimitPersistingL2CacheSize + 1> limits{1024, 1 << 20, 8 << 20, 2,
                                                                                  2048, 64,      0};
  // Once a kernel has used the heap, its size is fixed.
  std::atomic<bool> heap_in_use{false};
};

enum class Residence { device, host, managed };

// Memory without an address, which can be mapped at several.
class PhysicalMemory {
 public:
  virtual ~PhysicalMemory() = default;
  virtual void map(void* address, std::size_t size) = 0;  // at first without access
  virtual int export_file() = 0;                          // a new descriptor, if it was created as shareable
};

// Addresses without memory.
class AddressRange {
 public:
  virtual ~AddressRange() = default;
  virtual char* begin() const = 0;
  // Each takes one whole mapping. `widest` is the most access that any device then has.
  virtual void unmap(void* address, std::size_t size) = 0;
  virtual void protect(void* address, std::size_t size, cudaMemAccessFlags access, int ordinal,
                       cudaMemAccessFlags widest) = 0;
};

// Names a block of a device's memory to other processes.
using SharedHandle = std::array<char, CUDA_IPC_HANDLE_SIZE>;

struct SharedBlock {
  std::shared_ptr<void> storage;
  std::size_t size = 0;
};

class Platform {
 public:
  virtual ~Platform() = default;

  virtual int device_count() = 0;  // throws rather than say 0
  // `images` are those that the program holds, for a platform that takes its shape from them.
  virtual Device describe(int ordinal, std::span<const char* const> images) = 0;
  virtual std::shared_ptr<Session> open_session(const Device& device) = 0;
  // With no session, it is loaded for the sake of its managed variables, and for good. Blocks.
  virtual std::shared_ptr<const Image> load(const ImageSource& source, Session* session) = 0;
  // The module itself, out of its text form. Empty if it has only IR. It fails as `load` would for what is neither.
  virtual std::string machine_code(const ImageSource& source) = 0;
  // What the compiler is to make code for.
  virtual std::string architecture(int ordinal) = 0;

  // Aligned to allocation_alignment, and with one address on the host and the device.
  virtual std::shared_ptr<void> allocate(std::size_t size, Residence residence, int ordinal) = 0;
  // A block of the device's that holds these bytes at once. Blocks.
  virtual std::shared_ptr<void> upload(std::span<const std::byte> bytes, int ordinal) = 0;
  // The device's address for the program's own memory, which holds while the result lives.
  virtual std::shared_ptr<void> pin(void* address, std::size_t size, int ordinal) = 0;
  virtual std::size_t free_memory(int ordinal) = 0;

  // Only for a device among the other's Device::peers. It may be repeated, and is never taken back.
  virtual void open_peer(int /*ordinal*/, int /*peer*/) {}
  // A hint about managed memory. The ordinal may be cudaCpuDeviceId.
  virtual void advise(const void* /*address*/, std::size_t /*size*/, cudaMemoryAdvise, int /*ordinal*/) {}

  // Takes a whole block of the device's. Both of these block.
  virtual SharedHandle share(void* begin, std::size_t size, int ordinal) = 0;
  virtual SharedBlock open_shared(const SharedHandle& handle, int ordinal) = 0;

  virtual std::shared_ptr<PhysicalMemory> create_physical(std::size_t size, int ordinal, bool shareable) = 0;
  // The descriptor stays the caller's.
  virtual std::shared_ptr<PhysicalMemory> import_physical(int file, int ordinal) = 0;
  virtual std::shared_ptr<AddressRange> reserve(std::size_t size, std::size_t alignment, void* hint) = 0;
};

Platform& platform();

// Copies of the runtime in one process share their state if this is the same.
extern const char platform_name[];

}  // namespace cuferry::runtime
