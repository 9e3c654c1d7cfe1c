// Device memory does not come from malloc. A GPU forgives a kernel that runs a little past the end of a block, and
// programs depend on that, so blocks have room around them and no bookkeeping beside them. Under AddressSanitizer it
// does come from malloc, so that the same access is reported.
#include "runtime/cpu/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/cpu/arenas.hpp"
#include "runtime/cpu/devices.hpp"
#include "runtime/cpu/shared_pages.hpp"
#include "runtime/platform/support.hpp"

extern "C" __attribute__((weak, visibility("default"))) void __asan_init();

namespace cuferry::runtime {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t margin = 64 << 10;
constexpr std::size_t max_spare_bytes = 256 << 20;
// Arrays that start at one offset in their pages would compete for the same cache sets.
constexpr std::size_t colour_step = 9 * allocation_alignment;
constexpr std::size_t colours = 8;

std::array<std::atomic<std::size_t>, most_host_devices> bytes_in_use{};  // by ordinal

// Counts against the device's memory for as long as it lives.
class Charge {
 public:
  Charge(std::size_t bytes, int ordinal) : bytes_(bytes), account_(bytes_in_use[ordinal]) {
    require(bytes <= host_device_memory(), cudaErrorMemoryAllocation);
    if (account_.fetch_add(bytes) + bytes <= host_device_memory()) return;
    account_ -= bytes;
    fail(cudaErrorMemoryAllocation);
  }
  Charge(const Charge&) = delete;
  ~Charge() { account_ -= bytes_; }

 private:
  std::size_t bytes_;
  std::atomic<std::size_t>& account_;
};

char* map_anonymous(void* address, std::size_t size, int protection, int flags = 0) {
  void* mapped = mmap(address, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  require(mapped != MAP_FAILED, cudaErrorMemoryAllocation);
  return static_cast<char*>(mapped);
}

// Four classes to each power of two.
std::size_t size_class(std::size_t size) {
  return round_up(size, std::max(allocation_alignment, std::bit_floor(size) / 4));
}

class Allocator {
 public:
  char* take(std::size_t size, Residence residence) {
    const std::size_t capacity = size_class(size);
    std::unique_lock lock(mutex_);
    if (capacity <= Arenas::largest_block) return arenas_for(residence).take(capacity);
    auto& spare = spare_[capacity];
    if (spare.empty()) return map_large(capacity);
    char* block = spare.back();
    spare.pop_back();
    spare_bytes_ -= capacity;
    lock.unlock();
    return static_cast<char*>(std::memset(block, 0, std::min(capacity, size + margin)));
  }

  void give_back(char* block, std::size_t size, Residence residence) {
    const std::size_t capacity = size_class(size);
    const std::lock_guard lock(mutex_);
    if (capacity <= Arenas::largest_block) return arenas_for(residence).give_back(block, capacity);
    if (spare_bytes_ + capacity > max_spare_bytes || is_shared(block)) {
      unmap_pages({mappings_.extract(block).mapped().begin, mapping_bytes(capacity)});
      return;
    }
    spare_bytes_ += capacity;
    spare_[capacity].push_back(block);
  }

  std::span<char> mapping_of(std::span<char> block) {
    const std::size_t capacity = size_class(block.size());
    const std::lock_guard lock(mutex_);
    if (capacity <= Arenas::largest_block) return device_arenas_.mapping_of(block.data());
    return {mappings_.at(block.data()).begin, mapping_bytes(capacity)};
  }

  bool has_mapped(const char* begin, std::size_t size) {
    const std::lock_guard lock(mutex_);
    const auto after = mappings_.upper_bound(const_cast<char*>(begin));
    return after != mappings_.begin() && begin + size <= std::prev(after)->second.end;
  }

 private:
  struct Mapping {
    char *begin, *end;
  };

  // The program's threads write to the other kinds at any time, so their pages could not be moved for sharing.
  Arenas& arenas_for(Residence residence) { return residence == Residence::device ? device_arenas_ : host_arenas_; }

  static std::size_t lead(std::size_t capacity) { return capacity >= huge_page ? huge_page : 0; }
  static std::size_t mapping_bytes(std::size_t capacity) { return lead(capacity) + capacity + 3 * margin; }

  char* map_large(std::size_t capacity) {
    char* mapping = map_anonymous(nullptr, mapping_bytes(capacity), PROT_READ | PROT_WRITE);
    char* block = mapping + margin;
    if (lead(capacity)) {
      block += -reinterpret_cast<std::uintptr_t>(block) % huge_page;
      madvise(block, capacity, MADV_HUGEPAGE);
    }
    block += next_colour_++ % colours * colour_step;
    mappings_.emplace(block, Mapping{mapping, block + capacity});
    return block;
  }

  std::mutex mutex_;
  Arenas device_arenas_{margin}, host_arenas_{margin};
  std::map<std::size_t, std::vector<char*>> spare_;  // large blocks, by capacity
  std::map<char*, Mapping> mappings_;                // of large blocks
  std::size_t spare_bytes_ = 0, next_colour_ = 0;
};

class Block {
 public:
  Block(std::size_t size, Residence residence, int ordinal)
      : charge_(size, ordinal), size_(size), residence_(residence) {
    if (__asan_init) {
      require(posix_memalign(&address_, allocation_alignment, size) == 0, cudaErrorMemoryAllocation);
      std::memset(address_, 0, size);
    } else {
      address_ = immortal<Allocator>().take(size, residence);
    }
  }
  ~Block() {
    __asan_init ? std::free(address_)
                : immortal<Allocator>().give_back(static_cast<char*>(address_), size_, residence_);
  }
  void* address() const { return address_; }

 private:
  Charge charge_;
  std::size_t size_;
  Residence residence_;
  void* address_ = nullptr;
};

// Shared pages with no file descriptor, of which a process has few. Each further mapping is a copy of the first.
class HostPages final : public PhysicalMemory {
 public:
  HostPages(std::size_t size, int ordinal)
      : charge_(size, ordinal), size_(size), pages_(mmap(nullptr, size, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    require(pages_ != MAP_FAILED, cudaErrorMemoryAllocation);
  }
  ~HostPages() override { munmap(pages_, size_); }

  void map(void* address, std::size_t size) override {
    void* mapped = mremap(pages_, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, address);
    require(mapped == address, cudaErrorMemoryAllocation);
  }
  int export_file() override { fail(cudaErrorInvalidValue); }

 private:
  Charge charge_;
  std::size_t size_;
  void* pages_;
};

class ShareablePages final : public PhysicalMemory {
 public:
  ShareablePages(std::size_t size, int ordinal) : charge_(size, ordinal), file_(std::make_shared<MemoryFile>(size)) {}
  explicit ShareablePages(int file) : charge_(0, 0), file_(MemoryFile::adopt(file)) {}

  void map(void* address, std::size_t size) override { file_->map_over(address, 0, size, PROT_NONE); }
  int export_file() override { return file_->duplicate(); }

 private:
  Charge charge_;
  std::shared_ptr<MemoryFile> file_;
};

class HostAddresses final : public AddressRange {
 public:
  HostAddresses(std::size_t size, std::size_t alignment, void* hint) : size_(size) {
    char* mapped = map_anonymous(hint, size + alignment, PROT_NONE, MAP_NORESERVE);
    const std::size_t before = -reinterpret_cast<std::uintptr_t>(mapped) % alignment;
    begin_ = mapped + before;
    if (before) munmap(mapped, before);
    munmap(begin_ + size, alignment - before);
  }
  ~HostAddresses() override { munmap(begin_, size_); }

  char* begin() const override { return begin_; }
  void unmap(void* address, std::size_t size) override {
    map_anonymous(address, size, PROT_NONE, MAP_NORESERVE | MAP_FIXED);
  }
  void protect(void* address, std::size_t size, cudaMemAccessFlags, int, cudaMemAccessFlags widest) override {
    static_assert(cudaMemAccessFlagsProtRead == PROT_READ &&
                  cudaMemAccessFlagsProtReadWrite == (PROT_READ | PROT_WRITE));
    require(mprotect(address, size, widest) == 0, cudaErrorMemoryAllocation);
  }

 private:
  std::size_t size_;
  char* begin_;
};

std::size_t control_group_limit() {
  std::size_t limit = SIZE_MAX;
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::FILE* file = std::fopen(path, "re");
    if (!file) continue;
    char text[32] = {};
    const std::size_t bytes = std::fgets(text, sizeof text, file) ? std::strtoull(text, nullptr, 10) : 0;
    if (bytes) limit = std::min(limit, bytes);
    std::fclose(file);
  }
  return limit;
}

}  // namespace

std::size_t host_device_memory() {
  static const std::size_t total =
      std::min<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), control_group_limit());
  return total / host_devices().installed;
}

std::size_t free_host_memory(int ordinal) {
  // Programs size their work to what is free, and the host needs some of the same memory.
  const std::size_t offered = host_device_memory() / 4 * 3;
  return offered - std::min<std::size_t>(offered, bytes_in_use[ordinal]);
}

std::shared_ptr<void> allocate_host_block(std::size_t size, Residence residence, int ordinal) {
  const auto block = std::make_shared<Block>(size, residence, ordinal);
  return {block, block->address()};
}

SharedHandle share_host_block(std::span<char> block) {
  if (__asan_init)
    fail(cudaErrorNotSupported, "under AddressSanitizer, device memory cannot be shared with other processes");
  return share_block(immortal<Allocator>().mapping_of(block), block);
}

void clear_sparsely(char* begin, std::size_t size) {
  const bool is_anonymous = immortal<Allocator>().has_mapped(begin, size);
  std::vector<unsigned char> resident(huge_page / getpagesize());
  for (char* const end = begin + size; begin < end;) {
    const std::size_t piece =
        std::min<std::size_t>(end - begin, huge_page - reinterpret_cast<std::uintptr_t>(begin) % huge_page);
    // A page that is not resident may be in swap, so it must still be dropped.
    const bool dropped = is_anonymous && piece == huge_page && mincore(begin, piece, resident.data()) == 0 &&
                         (resident.front() & 1) == 0 && discard_pages(begin, piece);
    if (!dropped) std::memset(begin, 0, piece);
    begin += piece;
  }
}

std::shared_ptr<PhysicalMemory> create_host_pages(std::size_t size, int ordinal, bool shareable) {
  if (shareable) return std::make_shared<ShareablePages>(size, ordinal);
  return std::make_shared<HostPages>(size, ordinal);
}

std::shared_ptr<PhysicalMemory> import_host_pages(int file) { return std::make_shared<ShareablePages>(file); }

std::shared_ptr<AddressRange> reserve_host_addresses(std::size_t size, std::size_t alignment, void* hint) {
  require(size <= SIZE_MAX - alignment, cudaErrorMemoryAllocation);
  return std::make_shared<HostAddresses>(size, alignment, hint);
}

}  // namespace cuferry::runtime
