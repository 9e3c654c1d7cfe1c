// What a name says about its meaning, in any of the usual styles: WARP_SIZE, warpSz, kLaneMask.
#pragma once

#include <string>

#include "check/source/token.hpp"

namespace cuferry::check {

class Name {
 public:
  explicit Name(std::string_view identifier);

  bool has(Names words) const;
  /// The lane of a thread: lane_id, but not num_lanes or lane_mask.
  bool is_lane() const;
  /// A warp's index, or a number of warps.
  bool is_warp_count() const;
  bool is_about_warps() const;
  /// Whether a constant with this name and value states that a warp has 32 lanes.
  bool fixes_warp_size(long long value) const;
  /// A tile's edge, a coordinate, a place in a bit set and so on: what a 32 is for when it is not for warps.
  bool is_about_layout() const;

 private:
  bool has_pair(Names firsts, Names seconds) const;
  bool is_warp_width() const;

  std::vector<std::string> words_;
};

/// __shfl_sync and its kin, and the wrappers that projects name after them.
bool is_shuffle(std::string_view name);
/// The functions that return one bit for each lane.
bool returns_lane_mask(std::string_view name);
/// Any function that works across the lanes of a warp.
bool is_warp_operation(std::string_view name);

}  // namespace cuferry::check
