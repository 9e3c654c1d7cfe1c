// Memory that is allocated and freed in the order of a stream: from pools, or by the nodes of a graph.
#pragma once

#include <map>
#include <set>

#include "runtime/api/allocations.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/platform/memory_file.hpp"

namespace cuferry::runtime {

struct Pool final : Resource {
  using Handle = cudaMemPool_t;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidValue;

  struct Spare {
    std::shared_ptr<void> storage;
    std::shared_ptr<const Marker> freed;
    unsigned long long stream;
  };

  std::uint64_t reserved() const { return used + spare_bytes; }

  void trim(std::uint64_t keep) {
    while (!spare.empty() && reserved() > keep) spare_bytes -= spare.extract(spare.begin()).key();
  }

  // The newest block is the likeliest to be this stream's, and the oldest to be finished with.
  std::shared_ptr<void> reuse(std::size_t size, const Stream& stream) {
    const auto [first, end] = spare.equal_range(size);
    if (first == end) return nullptr;
    const auto chosen = std::prev(end)->second.stream == stream.id ? std::prev(end) : first;
    if (chosen->second.stream != stream.id && !chosen->second.freed->reached()) return nullptr;
    spare_bytes -= size;
    return spare.extract(chosen).mapped().storage;
  }

  int ordinal = 0;
  std::set<int> peers;  // which have been given access
  std::multimap<std::size_t, Spare> spare;
  std::uint64_t used = 0, spare_bytes = 0, used_high = 0, reserved_high = 0, threshold = 0, max_size = 0;
  int reuse_policies[3] = {1, 1, 1};

  // A pool that processes can share has a file, which lists the handles of its exported blocks.
  std::shared_ptr<MemoryFile> file;
  std::map<const void*, std::size_t> listed;  // the offset in it, by block
  bool is_imported = false;
};

std::shared_ptr<Pool> make_pool(int ordinal);

// A graph's block keeps its address from launch to launch, and outlives the graph until it is freed.
struct GraphMemory {
  void* address = nullptr;
  bool allocated = false;
  bool has_graph = true;
};

// The graph's hold on a new block.
std::shared_ptr<GraphMemory> make_graph_memory(std::size_t size, int ordinal);

void free_in_order(void* pointer, Stream& stream);

// Gives back what pools keep beyond their thresholds, or all of it.
void trim_pools();
void empty_pools();

}  // namespace cuferry::runtime
