// The scheduler of a wave whose lanes run apart. schedule-lanes makes the loop that calls it.
//
// All of the wave's lanes are here together, each with its request. Every lane that can be served is, so none starves.
#include "lowering/amd/library/lane_requests.hpp"
#include "lowering/amd/library/wave.hpp"

namespace cuferry::amd {

extern "C" {
u64 __cuferry_ballot(u64 members, u32 predicate);
u64 __cuferry_match(u64 members, u64 value);
u32 __cuferry_shuffle(u64 members, u32 value, u32 lane);
void __cuferry_barrier(u32 id, u32 threads);
u32 __cuferry_barrier_count(u32 id, u32 threads, u32 predicate);
void __cuferry_grid_sync();
u32 __cuferry_join_round(u32 id, u32 threads, u32 predicate);
int __cuferry_votes_of_round(u32 id, u32 round);
}

namespace {

using enum LaneRequest;

constexpr u64 whole_warp = ~0ULL >> (64 - __CUFERRY_WARP_SIZE__);
constexpr u32 warp_operations = set_of(shuffle, LaneRequest::ballot, match, warp_sync);
constexpr u32 block_barriers = set_of(block_barrier, block_count, grid_sync);
constexpr u32 named_barriers = set_of(named_barrier, named_arrive);

u64 in_own_warp(bool predicate) { return __cuferry_ballot(whole_warp, predicate); }
u32 of_first(u64 lanes, u32 value) { return __builtin_amdgcn_readlane(value, __builtin_ctzll(lanes)); }

// No ballot here stands behind a condition that differs between lanes, as it would see only some of them.
struct Lane {
  u32 possible;  // the requests that the region has; a constant, so that the code for the others goes
  u32 point;     // Points are numbered in the order of the program.
  LaneRequest request;
  u64 members, value;
  u32 operand;
  bool goes = asks(set_of(yield, work_on));

  bool asks(u32 requests) const { return (set_of(request) & requests & possible) != 0; }
  bool anyone_asks(u32 requests) const { return (requests & possible) != 0 && amd::ballot(asks(requests)) != 0; }

  // Whether a lane of this warp for which `counts` holds is at an earlier point.
  bool is_behind(bool counts) const {
    bool found = false;
    for (u64 rest = amd::ballot(counts); rest != 0;) {
      const u32 other = of_first(rest, point);
      const bool is_there = counts && point == other;
      found |= (in_own_warp(is_there) != 0) & (other < point);
      rest &= ~amd::ballot(is_there);
    }
    return found;
  }

  // The lanes of this warp that ask for the same operation with the same mask, wherever they are.
  u64 partners() const {
    u64 found = 0;
    for (u64 rest = amd::ballot(asks(warp_operations)); rest != 0;) {
      u64 other = of_first(rest, members);
      if (__CUFERRY_WARP_SIZE__ > 32) other |= u64{of_first(rest, members >> 32)} << 32;
      const bool is_same =
          (of_first(rest, static_cast<u32>(request)) == static_cast<u32>(request)) & (other == members);
      const u64 same = in_own_warp(is_same);
      if (is_same) found = same;
      rest &= ~amd::ballot(is_same);
    }
    return found;
  }

  __attribute__((always_inline)) void serve_warp_operations() {
    const bool waits = asks(warp_operations);
    const u64 missing = members & in_own_warp(request != done) & ~partners();
    goes |= waits && missing == 0;
    // Such a warp would hang, as its masks name lanes that never come. Many programs get away with that on NVIDIA's
    // GPUs, so the earliest operation goes on without them.
    const bool is_stuck = (in_own_warp(goes || request == gather) == 0) & waits;
    if (amd::ballot(is_stuck) != 0) goes |= !is_behind(is_stuck) & is_stuck;

    if (possible & set_of(shuffle)) {
      const bool shuffles = goes && request == shuffle;
      const u32 word = __cuferry_shuffle(whole_warp, shuffles ? value : 0, operand);
      if (shuffles) value = word;
    }
    if (possible & set_of(LaneRequest::ballot)) {
      const bool votes = goes && request == LaneRequest::ballot;
      const u64 lanes = in_own_warp(votes && static_cast<u32>(value) != 0);
      if (votes) value = lanes & members;
    }
    if (goes && asks(set_of(match))) value = __cuferry_match(members, value);
  }

  // A warp arrives as a whole.
  __attribute__((always_inline)) void serve_named_barriers() {
    const bool is_busy = in_own_warp(goes || asks(warp_operations | set_of(gather))) != 0;
    if (!is_busy && asks(named_barriers)) {
      value = __cuferry_join_round(operand, members, value);
      goes = request == named_arrive;
      if (!goes) request = named_round;
    }
    if (request != named_round) return;
    const int votes = __cuferry_votes_of_round(operand, value);
    goes = votes >= 0;
    if (goes) value = votes;
  }

  // The hardware's barrier stops the whole wave, so that must have nothing else to do.
  __attribute__((always_inline)) void serve_block_barrier() {
    if (amd::ballot(request != done && !asks(block_barriers)) != 0) return;
    if (anyone_asks(set_of(block_count))) {
      value = __cuferry_barrier_count(0, 0, request == block_count && static_cast<u32>(value) != 0);
    } else if (anyone_asks(set_of(grid_sync))) {
      __cuferry_grid_sync();
    } else {
      __cuferry_barrier(0, 0);
    }
    goes = request != done;
  }

  // A lane that yields may be waiting for one that gathers. One that works on is given time to finish, since old
  // programs count on a warp's being together after a loop.
  __attribute__((always_inline)) void serve_gatherings() {
    constexpr u32 patience = 64;
    const bool is_awaited = in_own_warp(asks(set_of(yield))) != 0, is_delayed = in_own_warp(asks(set_of(work_on))) != 0;
    const bool is_held = is_behind(goes || request == gather);
    if (request != gather) return;
    value += is_delayed;
    goes = is_awaited || !is_held || static_cast<u32>(value) >= patience;
  }
};

using Answer __attribute__((vector_size(16))) = u64;

}  // namespace

extern "C" {

u32 __cuferry_keep_scheduling(u32 possible, LaneRequest request) {
  if ((possible & set_of(failed)) != 0 && amd::ballot(request == failed) != 0) return 0;
  return amd::ballot(request != done) != 0;
}

// Returns the request that is left, and its value or result. `members` is also a named barrier's count of threads, and
// `operand` a shuffle's source or that barrier's number.
Answer __cuferry_schedule(u32 possible, u32 point, LaneRequest request, u64 members, u64 value, u32 operand) {
  Lane lane{possible, point, request, members & whole_warp, value, operand};
  if (lane.anyone_asks(warp_operations)) lane.serve_warp_operations();
  if (possible & named_barriers) lane.serve_named_barriers();
  if (possible & block_barriers) lane.serve_block_barrier();
  if (lane.anyone_asks(set_of(gather))) lane.serve_gatherings();
  if ((possible & named_barriers) != 0 && amd::ballot(lane.goes) == 0) pause();
  return Answer{static_cast<u64>(lane.goes ? none : lane.request), lane.value};
}

}  // extern "C"

}  // namespace cuferry::amd
