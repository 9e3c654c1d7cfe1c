// Memory for small blocks, which would waste pages and mappings if each had its own.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>

namespace cuferry::runtime {

// Free ranges merge with their neighbours, so what one size has freed serves any other. Pages that stay idle beyond a
// limit go back to the system. No bookkeeping lies beside a block. The caller locks.
class Arenas {
 public:
  static constexpr std::size_t largest_block = 256 << 10;

  // Each arena has this many mapped bytes on either side.
  explicit Arenas(std::size_t margin) : margin_(margin) {}

  // Filled with zeros.
  char* take(std::size_t size);
  void give_back(char* block, std::size_t size);
  // The arena that holds a block, with its margins.
  std::span<char> mapping_of(char* block) const;

 private:
  struct Range {
    std::size_t size;
    bool was_used;  // otherwise it holds zeros, and mostly has no pages
  };
  using Ranges = std::map<char*, Range>;

  void add(char* begin, Range range);
  Range remove(Ranges::iterator range);
  void trim();

  const std::size_t margin_;
  std::set<char*> mappings_;
  Ranges free_;
  std::set<std::pair<std::size_t, char*>> by_size_;
  std::size_t idle_bytes_ = 0;  // freed since the last trim, and not taken again
};

}  // namespace cuferry::runtime
