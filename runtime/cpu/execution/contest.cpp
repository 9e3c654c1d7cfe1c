// Blocks differ, so one trial may mislead. A new leader is therefore challenged at once, and a loser again later.
#include "runtime/cpu/execution/contest.hpp"

#include <array>

namespace cuferry::cpu {
namespace {

constexpr double shortest_timed_run = 30'000;  // nanoseconds
constexpr double runs_for_a_trial = 64;
constexpr double winning_ratio = 0.85;

}  // namespace

Contest::Contest(const Kernel& kernel, const Variant& chosen) : kernel_(kernel), chosen_(chosen) {
  // The scalar variant of a kernel that depends on warps is only for blocks that no other serves.
  if (&chosen == &kernel.scalar || !kernel.scalar.run || kernel.scalar.frame_bytes || chosen.whole_warps) return;
  static thread_local std::array<Standing, 61> standings;
  standing_ = &standings[reinterpret_cast<std::uintptr_t>(&kernel) % standings.size()];
  if (standing_->kernel != &kernel) *standing_ = {&kernel};
}

const Variant& Contest::next() const {
  return standing_ && standing_->scalar_leads != (pace_to_beat_ != 0) ? kernel_.scalar : chosen_;
}

void Contest::record(std::chrono::nanoseconds time, std::uint64_t blocks, std::uint64_t blocks_left) {
  if (!standing_) return;
  const auto taken = static_cast<double>(time.count());
  const double pace = taken / static_cast<double>(blocks);
  double& credit = standing_->credit;
  if (pace_to_beat_ == 0) {
    credit += taken;
    const bool is_affordable =
        credit >= 0 && credit + pace * static_cast<double>(blocks_left) >= runs_for_a_trial * taken;
    if (taken >= shortest_timed_run && is_affordable) pace_to_beat_ = pace;
    return;
  }
  const bool wins = pace < winning_ratio * pace_to_beat_;
  standing_->scalar_leads ^= wins;
  credit = wins ? 0 : -runs_for_a_trial * taken;
  pace_to_beat_ = 0;
}

}  // namespace cuferry::cpu
