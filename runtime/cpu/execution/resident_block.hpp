// The memory and state of one running block. A worker reuses it for block after block, and launch after launch.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/cpu/execution/block_scheduler.hpp"
#include "runtime/cpu/execution/execution.hpp"
#include "runtime/cpu/execution/sum_table.hpp"

namespace cuferry::cpu {

enum class Progress {
  finished,
  yielded,   // it polls memory, but may also be at work
  spinning,  // it only polls
  at_grid_barrier,
};

class ResidentBlock : private Block {
 public:
  ResidentBlock() : Block{} {}
  ResidentBlock(const ResidentBlock&) = delete;
  ResidentBlock& operator=(const ResidentBlock&) = delete;
  ~ResidentBlock();

  // Raises Fault::out_of_memory if the launch needs more than can be had.
  void prepare(const Launch& launch, const Variant& variant, unsigned worker);

  // For a variant that waits for no other block: runs `count` blocks, from the one with this linear index. Returns
  // whether they took several iterations.
  bool run_blocks(std::uint64_t first, std::uint64_t count);

  void start(std::uint64_t linear_index);
  // Raises the fault if the block has deadlocked.
  Progress advance();
  void leave_grid_barrier() { release = wait_grid; }

  // When the worker has run its last block.
  void publish_sums();

  std::string name(std::uint32_t merged) const;
  std::string describe_waits() const { return scheduler_.describe_waits(); }

 private:
  static Space find_space(Block* block, const void* address);
  void reserve(std::size_t bytes);
  void form_gangs(bool span_rows, char* frames, char* private_arrays);
  void list_thread_indices(std::uint32_t* table);
  void poison_shared_memory() const;
  void set_index(std::uint64_t linear_index);
  void step_index();
  void fill_shared_memory();
  void sweep(std::uint64_t first, std::uint64_t count);
  std::uint32_t run_gangs();

  const Kernel* kernel_ = nullptr;
  const Variant* variant_ = nullptr;
  char* memory_ = nullptr;
  std::size_t memory_bytes_ = 0;
  std::size_t shared_bytes_ = 0;
  std::size_t frame_stride_ = 0;
  std::optional<std::uint64_t> following_index_;  // of the block after the one that was last started
  std::vector<std::uint64_t> starting_lanes_;
  BlockScheduler scheduler_;
  std::unique_ptr<SumTable> sums_;
};

}  // namespace cuferry::cpu
