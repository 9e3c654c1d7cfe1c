#include "runtime/cpu/arenas.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "runtime/cpu/shared_pages.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

constexpr std::size_t arena_bytes = 4 << 20;
constexpr std::size_t most_idle_bytes = 32 << 20;

// Pages that a neighbour shares are cleared and stay.
void drop_pages(char* begin, std::size_t size) {
  const std::size_t page = getpagesize();
  const std::size_t head = std::min(size, -reinterpret_cast<std::uintptr_t>(begin) % page);
  std::size_t dropped = (size - head) / page * page;
  if (dropped && !discard_pages(begin + head, dropped)) dropped = 0;
  std::memset(begin, 0, head);
  std::memset(begin + head + dropped, 0, size - head - dropped);
}

}  // namespace

char* Arenas::take(std::size_t size) {
  if (by_size_.empty() || by_size_.rbegin()->first < size) {
    void* mapped = mmap(nullptr, arena_bytes + 2 * margin_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(mapped != MAP_FAILED, cudaErrorMemoryAllocation);
    mappings_.insert(static_cast<char*>(mapped));
    add(static_cast<char*>(mapped) + margin_, {arena_bytes, false});
  }
  char* block = by_size_.lower_bound({size, nullptr})->second;
  const Range range = remove(free_.find(block));
  if (range.size > size) add(block + size, {range.size - size, range.was_used});
  if (!range.was_used) return block;
  idle_bytes_ -= std::min(idle_bytes_, size);
  return static_cast<char*>(std::memset(block, 0, size));
}

void Arenas::give_back(char* block, std::size_t size) {
  idle_bytes_ += size;
  if (const auto next = free_.find(block + size); next != free_.end()) size += remove(next).size;
  if (auto before = free_.lower_bound(block); before != free_.begin()) {
    --before;
    if (before->first + before->second.size == block) {
      block = before->first;
      size += remove(before).size;
    }
  }
  add(block, {size, true});
  if (idle_bytes_ > most_idle_bytes) trim();
}

std::span<char> Arenas::mapping_of(char* block) const {
  return {*std::prev(mappings_.upper_bound(block)), arena_bytes + 2 * margin_};
}

void Arenas::add(char* begin, Range range) {
  free_.emplace(begin, range);
  by_size_.emplace(range.size, begin);
}

Arenas::Range Arenas::remove(Ranges::iterator range) {
  by_size_.erase({range->second.size, range->first});
  return free_.extract(range).mapped();
}

void Arenas::trim() {
  for (auto next = free_.begin(); next != free_.end();) {
    const auto entry = next++;
    auto& [begin, range] = *entry;
    if (range.size == arena_bytes) {
      unmap_pages(mapping_of(begin));
      mappings_.erase(begin - margin_);
      remove(entry);
    } else if (range.was_used) {
      drop_pages(begin, range.size);
      range.was_used = false;
    }
  }
  idle_bytes_ = 0;
}

}  // namespace cuferry::runtime
