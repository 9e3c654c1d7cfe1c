// Decides which gangs of a block may go on: completes barriers and warp operations, and splits gangs.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "abi/cpu_module.h"

namespace cuferry::cpu {

// PTX's 16, and one for each warp of a block, which tiles of several warps use.
inline constexpr std::uint32_t barrier_ids = 16 + 128;

class BlockScheduler {
 public:
  void start(Block& block, const Variant& variant, std::uint32_t warp_size, std::size_t frame_stride);

  // Sets wait_ready on the gangs whose barrier or warp operation is complete; false if there is none.
  bool resolve(std::uint32_t waits);

  // Who waits for what, for the report of a deadlock.
  std::string describe_waits() const;

 private:
  struct Barrier {
    std::uint32_t arrived = 0;
    std::uint32_t expected = 0;  // 0 is every warp that is left
    std::uint64_t votes = 0;
    std::vector<Gang*> waiting;
  };

  std::span<Gang> gangs() const { return {block_->gangs, block_->gang_count}; }
  std::span<Gang> warp_at(std::size_t first) const;
  void split_off(Gang& gang, std::uint64_t lanes);
  void split_gangs();
  bool resolve_split_warp(std::uint32_t rank, std::uint32_t waits);
  bool resolve_barriers();
  bool arrive(std::span<Gang> warp);
  bool complete(Barrier& barrier, std::uint32_t live_warps) const;

  Block* block_ = nullptr;
  std::uint32_t warp_size_ = 0;
  std::uint32_t gangs_per_warp_ = 0;
  std::size_t frame_stride_ = 0;
  std::array<Barrier, barrier_ids> barriers_;
  std::uint32_t barriers_used_ = 0;
};

}  // namespace cuferry::cpu
