// All shared mappings lie one after another in one file, so that they cost one descriptor.
#include "runtime/cpu/shared_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

struct BlockName {
  MemoryFile::Name file;
  std::uint64_t offset, size;
  std::uint64_t room;  // up to the end of its mapping
};
static_assert(sizeof(BlockName) <= sizeof(SharedHandle));

// As in the block's own process, a small overrun goes unnoticed.
constexpr std::uint64_t most_overrun = 64 << 10;

struct SharedMappings {
  struct Mapping {
    std::size_t size, offset;
  };

  std::optional<std::size_t> offset_of(const char* address) {
    const std::lock_guard lock(mutex);
    const auto after = by_address.upper_bound(address);
    if (after == by_address.begin()) return std::nullopt;
    const auto& [begin, mapping] = *std::prev(after);
    return address < begin + mapping.size ? std::optional(mapping.offset + (address - begin)) : std::nullopt;
  }

  std::mutex mutex;
  std::optional<MemoryFile> file;
  std::map<const char*, Mapping> by_address;
};

void share_mapping(SharedMappings& shared, std::span<char> mapping) {
  const std::lock_guard stopped(page_movement());
  const std::lock_guard lock(shared.mutex);
  if (shared.by_address.contains(mapping.data())) return;
  if (!shared.file) shared.file.emplace(0);
  const std::size_t offset = shared.file->size(), size = round_up(mapping.size(), getpagesize());
  shared.file->grow(offset + size);
  move_into_file({mapping.data(), size}, *shared.file, offset);
  shared.by_address[mapping.data()] = {size, offset};
}

}  // namespace

std::shared_mutex& page_movement() { return immortal<std::shared_mutex>(); }

void move_into_file(std::span<char> pages, const MemoryFile& file, std::size_t offset) {
  constexpr std::size_t piece = 64 << 10;
  for (std::size_t at = 0; at < pages.size(); at += piece) {
    const auto part = pages.subspan(at, std::min(piece, pages.size() - at));
    const bool is_zero = part[0] == 0 && std::memcmp(part.data(), part.data() + 1, part.size() - 1) == 0;
    if (!is_zero) file.write(offset + at, part.data(), part.size());
  }
  file.map_over(pages.data(), offset, pages.size(), PROT_READ | PROT_WRITE);
}

SharedHandle share_block(std::span<char> mapping, std::span<char> block) {
  auto& shared = immortal<SharedMappings>();
  if (!is_shared(block.data())) share_mapping(shared, mapping);
  const BlockName name{shared.file->name(), *shared.offset_of(block.data()), block.size(),
                       static_cast<std::uint64_t>(mapping.data() + mapping.size() - block.data())};
  SharedHandle handle{};
  std::memcpy(handle.data(), &name, sizeof name);
  return handle;
}

SharedBlock open_shared_block(const SharedHandle& handle) {
  BlockName name{};
  std::memcpy(&name, handle.data(), sizeof name);
  const MemoryFile file(name.file);
  require(name.size <= name.room && name.room <= file.size());
  return {file.map(name.offset, std::min(name.room, name.size + most_overrun)), name.size};
}

bool is_shared(const char* address) { return immortal<SharedMappings>().offset_of(address).has_value(); }

bool discard_pages(char* begin, std::size_t size) {
  auto& shared = immortal<SharedMappings>();
  const auto offset = shared.offset_of(begin);
  return offset ? shared.file->discard(*offset, size) : madvise(begin, size, MADV_DONTNEED) == 0;
}

void unmap_pages(std::span<char> mapping) {
  auto& shared = immortal<SharedMappings>();
  const std::lock_guard lock(shared.mutex);
  if (const auto entry = shared.by_address.extract(mapping.data()))
    shared.file->discard(entry.mapped().offset, entry.mapped().size);
  munmap(mapping.data(), mapping.size());
}

}  // namespace cuferry::runtime
