// Blocks differ, so one trial may mislead. A new leader is therefore challenged at once, and a loser again later.
#include "runtime/cpu/execution/contest.hpp"

#include <array>
#include <atomic>

namespace cuferry::cpu {
namespace {

constexpr double shortest_timed_run = 30'000;  // nanoseconds
constexpr double runs_for_a_trial = 64;
constexpr double winning_ratio = 0.85;

// Any mixture of what workers write here is a fair guess. The table is not thread-local, since a library that dlopen
// loads has room for only a few hundred such bytes.
struct Standing {
  std::atomic<const Kernel*> kernel;
  std::atomic<bool> scalar_leads;
  std::atomic<double> credit;
};

Standing& standing_of(const Kernel& kernel) {
  static std::array<Standing, 61> standings;
  return standings[reinterpret_cast<std::uintptr_t>(&kernel) % standings.size()];
}

}  // namespace

// The scalar variant of a kernel that depends on warps is only for blocks that no other serves.
Contest::Contest(const Kernel& kernel, const Variant& chosen)
    : kernel_(kernel),
      chosen_(chosen),
      has_choice_(&chosen != &kernel.scalar && kernel.scalar.run && !kernel.scalar.frame_bytes && !chosen.whole_warps) {
  const Standing& standing = standing_of(kernel);
  if (!has_choice_ || standing.kernel != &kernel) return;
  scalar_leads_ = standing.scalar_leads;
  credit_ = standing.credit;
}

Contest::~Contest() {
  if (!has_choice_) return;
  Standing& standing = standing_of(kernel_);
  standing.kernel = &kernel_;
  standing.scalar_leads = scalar_leads_;
  standing.credit = credit_;
}

const Variant& Contest::next() const { return scalar_leads_ != (pace_to_beat_ != 0) ? kernel_.scalar : chosen_; }

void Contest::record(std::chrono::nanoseconds time, std::uint64_t blocks, std::uint64_t blocks_left) {
  if (!has_choice_) return;
  const auto taken = static_cast<double>(time.count());
  const double pace = taken / static_cast<double>(blocks);
  if (pace_to_beat_ == 0) {
    credit_ += taken;
    const bool is_affordable =
        credit_ >= 0 && credit_ + pace * static_cast<double>(blocks_left) >= runs_for_a_trial * taken;
    if (taken >= shortest_timed_run && is_affordable) pace_to_beat_ = pace;
    return;
  }
  const bool wins = pace < winning_ratio * pace_to_beat_;
  scalar_leads_ ^= wins;
  credit_ = wins ? 0 : -runs_for_a_trial * taken;
  pace_to_beat_ = 0;
}

}  // namespace cuferry::cpu
