// A running grid, and the share that one thread takes of it.
#pragma once

#include <atomic>
#include <mutex>

#include "runtime/cpu/execution/execution.hpp"

namespace cuferry::cpu {

struct Grid {
  const Launch& launch;
  const Program& program;
  const std::uint64_t block_count;

  // Blocks are handed out in increasing order: a scan waits for earlier blocks only.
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

// Runs blocks until the grid has none left, or has failed.
void work_on(Grid& grid);

}  // namespace cuferry::cpu
