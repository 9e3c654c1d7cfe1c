// A running grid, and the share that one thread takes of it.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "runtime/cpu/execution/execution.hpp"

namespace cuferry::cpu {

// Blocks that follow each other. A worker starts with the same share of each grid, whose data may still be in its
// cache, and then helps with the others.
struct alignas(64) Share {
  std::atomic<std::uint64_t> next = 0;
  std::uint64_t end = 0;
};

struct Grid {
  void share_out(unsigned workers);

  const Launch& launch;
  const Variant& variant;
  const std::uint64_t block_count;

  std::vector<Share> shares;  // if no block waits for another

  // Otherwise blocks are handed out in increasing order: a scan waits for earlier blocks only.
  alignas(64) std::atomic<std::uint64_t> next_block = 0;
  alignas(64) std::atomic<bool> failed = false;
  std::atomic<unsigned> workers_started = 0;
  std::atomic<std::uint64_t> barriers_passed = 0;

  std::mutex mutex;
  std::uint64_t blocks_at_barrier = 0;
  std::uint64_t blocks_finished = 0;  // counted only in a cooperative launch
  Fault fault = Fault::none;
  std::string fault_place;
};

// Runs blocks until the grid has none left, or has failed. `number` says which share comes first.
void work_on(Grid& grid, unsigned number);

}  // namespace cuferry::cpu
