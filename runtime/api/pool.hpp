// Memory that is allocated and freed in the order of a stream: from pools, or by the nodes of a graph.
#pragma once

#include "runtime/api/allocations.hpp"

namespace cuferry::runtime {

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
