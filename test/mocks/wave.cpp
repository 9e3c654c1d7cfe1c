// A wave of AMD's, played by a warp of the cpu target: its one program counter, and the instructions that amd's device
// library uses. lockstep.py puts a step before everything that depends on which lanes run.

using u32 = unsigned;
using u64 = unsigned long long;

#ifndef LANES
#define LANES 32
#endif
#define SHARED __attribute__((address_space(3), loader_uninitialized))

extern "C" {

u32 __cuferry_thread_index(u32 axis);
u32 __cuferry_block_size(u32 axis);
u32 __cuferry_lane_index();
u64 __cuferry_ballot(u64 members, u32 predicate);
u32 __cuferry_shuffle(u64 members, u32 value, u32 lane);
void __cuferry_warp_sync(u64 members);
void __cuferry_barrier(u32 id, u32 threads);
void __cuferry_sleep(u32 nanoseconds);

// This replaces the library's, which the back end would clear.
SHARED u64 __cuferry_named_barriers[144];
}

namespace {

constexpr u64 all_lanes = ~0ULL >> (64 - LANES);
constexpr u32 at_barrier = 0, nowhere = ~0U;

struct Wave {
  u64 running;
  u32 earliest[2];  // One is cleared while the other is in use.
};

struct Lane {
  unsigned char depth, parity;
};

SHARED Wave waves[1024 / LANES];
SHARED Lane lanes[1024];

u32 rank() {
  const u32 row = __cuferry_thread_index(2) * __cuferry_block_size(1) + __cuferry_thread_index(1);
  return row * __cuferry_block_size(0) + __cuferry_thread_index(0);
}

u64 running() { return waves[rank() / LANES].running; }

// The lanes at the earliest place run, and the others stand still. The hardware's barrier holds them all.
__attribute__((noinline)) void wait_for_turn(u32 place) {
  auto& wave = waves[rank() / LANES];
  for (auto& lane = lanes[rank()];;) {
    const u32 now = lane.parity ^= 1;
    if (place < wave.earliest[now]) wave.earliest[now] = place;
    __cuferry_warp_sync(all_lanes);
    const u32 earliest = wave.earliest[now];
    wave.earliest[now ^ 1] = nowhere;
    const u64 chosen = __cuferry_ballot(all_lanes, place == earliest);
    if (earliest == at_barrier) {
      __cuferry_barrier(0, 0);
      if (place == earliest) return;
    } else if (place == earliest) {
      wave.running = chosen;
      return;
    }
  }
}

}  // namespace

extern "C" {

void wave_start() {
  lanes[rank()].depth = lanes[rank()].parity = 0;
  waves[rank() / LANES].earliest[0] = waves[rank() / LANES].earliest[1] = nowhere;
  for (u32 id = 0; id < 144 && rank() == 0; ++id) __cuferry_named_barriers[id] = 0;
  __cuferry_barrier(0, 0);
}

// A call ends for all of its lanes before its caller goes on.
void wave_call(int change) { lanes[rank()].depth += change; }
void wave_step(u32 position) { wait_for_turn((255U - lanes[rank()].depth) << 24 | position); }

u64 wave_ballot_i64(bool predicate) { return __cuferry_ballot(running(), predicate); }
u32 wave_ds_bpermute(u32 address, u32 value) { return __cuferry_shuffle(running(), value, address / 4 % LANES); }
u32 wave_readlane_i32(u32 value, u32 lane) { return __cuferry_shuffle(running(), value, lane); }
u32 wave_mbcnt_lo(u32, u32 sum) { return sum + (__cuferry_lane_index() < 32 ? __cuferry_lane_index() : 32); }
u32 wave_mbcnt_hi(u32, u32 sum) { return sum + (__cuferry_lane_index() < 32 ? 0 : __cuferry_lane_index() - 32); }
void wave_s_barrier() { wait_for_turn(at_barrier); }
void wave_s_sleep(u32) { __cuferry_sleep(0); }
void wave_wave_barrier() {}

}  // extern "C"
