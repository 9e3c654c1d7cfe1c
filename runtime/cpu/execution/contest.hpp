// Lanes that go their own ways can make a vector variant slower than the scalar one, and only the data decide that. A
// kernel that has both for a launch lets the one that is not in use run a few blocks now and then, and keeps the
// faster.
#pragma once

#include <chrono>
#include <cstdint>

#include "abi/cpu_module.h"

namespace cuferry::cpu {

// One worker's, for one launch. What it learns is kept for later launches of the kernel.
class Contest {
 public:
  Contest(const Kernel& kernel, const Variant& chosen);
  Contest(const Contest&) = delete;
  Contest& operator=(const Contest&) = delete;
  ~Contest();

  const Variant& next() const;

  // `time` is what next() took for `blocks` blocks.
  void record(std::chrono::nanoseconds time, std::uint64_t blocks, std::uint64_t blocks_left);

 private:
  const Kernel& kernel_;
  const Variant& chosen_;
  const bool has_choice_;
  bool scalar_leads_ = false;
  double credit_ = 0;        // the leader's nanoseconds since the last trial, less what that trial must be paid with
  double pace_to_beat_ = 0;  // nanoseconds a block, during a trial
};

}  // namespace cuferry::cpu
