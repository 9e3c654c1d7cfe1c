// What threads do together: the warp primitives, from the layer that the vendors' targets use too, and barriers.
#include "lowering/amd/library/wave.hpp"
#include "runtime/include/host_defines.h"

namespace __cuferry {

static unsigned wave_lane() { return cuferry::amd::lane_in_wave(); }
static unsigned long long wave_active_lanes() { return cuferry::amd::ballot(true); }
static unsigned long long wave_ballot(unsigned long long, bool predicate) { return cuferry::amd::ballot(predicate); }
static unsigned wave_read(unsigned long long, unsigned value, unsigned lane) {
  return __builtin_amdgcn_ds_bpermute(static_cast<int>(lane * 4), static_cast<int>(value));
}
static void wave_sync(unsigned long long) {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WVFRNT);
  __builtin_amdgcn_wave_barrier();
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_WVFRNT);
}

}  // namespace __cuferry

#include "vendors/common/cuferry/vendor/two_warps.h"

#undef __cuferry_lane_index
#undef __cuferry_active_mask
#undef __cuferry_warp_sync
#undef __cuferry_ballot
#undef __cuferry_shuffle
#undef __cuferry_match

namespace cuferry::amd {

// The hardware has one barrier for a block, so those for some of its warps are words of shared memory. The back end
// clears them at the start of each kernel that uses them.
extern "C" {
CUFERRY_SHARED u64 __cuferry_named_barriers[144];
CUFERRY_SHARED u32 __cuferry_block_votes, __cuferry_block_leader;
}

namespace {

using namespace __cuferry;

struct NamedBarrier {
  unsigned short arrived, votes;  // threads, in this round
  unsigned short result;          // the votes of the round before
  unsigned short round;
};

u32 grid_arrived, grid_round;

NamedBarrier unpack(u64 word) { return __builtin_bit_cast(NamedBarrier, word); }

template <Scope scope = block_scope>
void meet_block() {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, scope);
  __builtin_amdgcn_s_barrier();
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, scope);
}

// Returns the round that this warp has joined.
u32 arrive(u32 id, u32 threads, u32 predicate) {
  const u64 lanes = warp_active_lanes();
  const u32 votes = __builtin_popcountll(warp_ballot(lanes, predicate)), leader = __builtin_ctzll(lanes);
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, block_scope);
  u64 before = 0;
  if (warp_lane() == leader) {
    NamedBarrier after;
    do {
      after = unpack(before);
      after.arrived += __CUFERRY_WARP_SIZE__;
      after.votes += votes;
      if (after.arrived >= threads) after = {0, 0, after.votes, static_cast<unsigned short>(after.round + 1)};
    } while (!try_replace<block_scope>(&__cuferry_named_barriers[id], before, __builtin_bit_cast(u64, after)));
  }
  return warp_read(lanes, unpack(before).round, leader);
}

// Negative while the round lasts.
int votes_of(u32 id, u32 round) {
  const NamedBarrier now = unpack(load<block_scope, __ATOMIC_ACQUIRE>(&__cuferry_named_barriers[id]));
  return now.round == round ? -1 : now.result;
}

u32 meet_warps(u32 id, u32 threads, u32 predicate) {
  const u32 round = arrive(id, threads, predicate);
  for (;; pause()) {
    if (const int votes = votes_of(id, round); votes >= 0) return votes;
  }
}

}  // namespace

extern "C" {

u32 __cuferry_lane_index() { return warp_lane(); }
u64 __cuferry_active_mask() { return warp_active_lanes(); }
void __cuferry_warp_sync(u64 members) { warp_sync(members); }
u64 __cuferry_ballot(u64 members, u32 predicate) { return warp_ballot(members, predicate); }
u64 __cuferry_match(u64 members, u64 value) { return warp_match(members, value); }
u32 __cuferry_shuffle(u64 members, u32 value, u32 lane) {
  return warp_read(members, value, lane % __CUFERRY_WARP_SIZE__);
}

// The two halves of a named barrier, between which the scheduler runs the wave's other warp.
u32 __cuferry_join_round(u32 id, u32 threads, u32 predicate) { return arrive(id, threads, predicate); }
int __cuferry_votes_of_round(u32 id, u32 round) { return votes_of(id, round); }

void __cuferry_barrier_arrive(u32 id, u32 threads) { arrive(id, threads, 0); }

void __cuferry_barrier(u32 id, u32 threads) {
  if (threads == 0) return meet_block();
  meet_warps(id, threads, 0);
}

u32 __cuferry_barrier_count(u32 id, u32 threads, u32 predicate) {
  if (threads != 0) return meet_warps(id, threads, predicate);
  // Every thread clears the count, as any particular one may have exited.
  store<block_scope>(&__cuferry_block_votes, 0U);
  meet_block();
  if (predicate != 0) fetch_add<block_scope>(&__cuferry_block_votes, 1U);
  meet_block();
  const u32 votes = load<block_scope>(&__cuferry_block_votes);
  meet_block();
  return votes;
}

void __cuferry_grid_sync() {
  const u32 self = __cuferry_thread_index(0) | __cuferry_thread_index(1) << 10 | __cuferry_thread_index(2) << 20;
  store<block_scope>(&__cuferry_block_leader, self);
  meet_block<device_scope>();
  if (load<block_scope>(&__cuferry_block_leader) == self) {
    const u32 blocks = __cuferry_grid_size(0) * __cuferry_grid_size(1) * __cuferry_grid_size(2);
    const u32 round = load<device_scope>(&grid_round);
    if (fetch_add<device_scope, __ATOMIC_ACQ_REL>(&grid_arrived, 1U) == blocks - 1) {
      store<device_scope>(&grid_arrived, 0U);
      store<device_scope, __ATOMIC_RELEASE>(&grid_round, round + 1);
    }
    while (load<device_scope>(&grid_round) == round) pause();
  }
  meet_block<device_scope>();
}

}  // extern "C"

}  // namespace cuferry::amd
