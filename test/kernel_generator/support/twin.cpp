// Runs a kernel on the host, block by block, with a fiber for each thread. Every launch runs in two opposite orders of
// threads and blocks, and a kernel for which they differ is reported as a race.
#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <memory>
#include <vector>

#include "twin.h"

twin::Axes threadIdx, blockIdx, blockDim, gridDim;
thread_local U64 dynamic_shared[dynamic_shared_bytes / sizeof(U64)];

namespace twin {
namespace {

using boost::context::fiber;

constexpr U no_barrier = 16;

struct Thread {
  fiber context;
  U barrier = no_barrier;  // at which it waits
  U mask = 0;              // for whose lanes it waits
  bool has_exited = false;
  U64 value = 0;
  std::array<U64, 32> received{};
};

struct Barrier {
  U arrived = 0, votes = 0, count = 0;
};

std::vector<Thread> threads;
std::array<Barrier, no_barrier> barriers;
U current, living;
fiber scheduler;

void release_if_complete(U number) {
  Barrier& barrier = barriers[number];
  if (barrier.arrived != (barrier.count ? barrier.count : living)) return;
  for (Thread& thread : threads) {
    if (thread.barrier == number) thread.barrier = no_barrier, thread.value = barrier.votes;
  }
  barrier = {};
}

void count_arrival(U number, U count, bool vote) {
  Barrier& barrier = barriers[number];
  barrier = {barrier.arrived + 1, barrier.votes + vote, count};
  release_if_complete(number);
}

// Lanes that have exited, or that the block does not have, are not waited for.
void meet_if_complete(U mask) {
  Thread* const warp = &threads[current - lane()];
  const U lanes = std::min<U>(32, threads.size() - (current - lane()));
  std::array<U64, 32> values{};
  for (U k = 0; k < lanes; ++k) {
    if (!(mask >> k & 1) || warp[k].has_exited) continue;
    if (warp[k].mask != mask) return;
    values[k] = warp[k].value;
  }
  for (U k = 0; k < lanes; ++k) {
    if (warp[k].mask == mask) warp[k].mask = 0, warp[k].received = values;
  }
}

Axes unravel(U rank, Axes size) { return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y}; }

// False if the block deadlocks.
template <class Body>
bool run_block(Body body, bool backwards) {
  static boost::context::pooled_fixedsize_stack stacks(32 * 1024);
  living = blockDim.x * blockDim.y * blockDim.z;
  threads = std::vector<Thread>(living);
  for (Thread& thread : threads) {
    thread.context = fiber(std::allocator_arg, stacks, [&](fiber&& caller) {
      scheduler = std::move(caller);
      body();
      --living;
      thread.has_exited = true;
      meet_if_complete(~0u);
      if (barriers[0].arrived) release_if_complete(0);
      return std::move(scheduler);
    });
  }
  for (bool has_run = true; has_run;) {
    has_run = false;
    for (U k = 0; k < threads.size(); ++k) {
      current = backwards ? threads.size() - 1 - k : k;
      Thread& thread = threads[current];
      if (thread.has_exited || thread.mask || thread.barrier != no_barrier) continue;
      threadIdx = unravel(current, blockDim);
      thread.context = std::move(thread.context).resume();
      has_run = true;
    }
  }
  return living == 0;
}

bool run_grid(const Test& test, const Launch& launch, const U* input, U* memory, bool backwards) {
  gridDim = {launch.grid_x, launch.grid_y, launch.grid_z};
  blockDim = {launch.block_x, launch.block_y, launch.block_z};
  const auto body = [&] { test.kernel(input + reach, memory, memory + test.out_words, launch.n, launch.big); };
  const U blocks = gridDim.x * gridDim.y * gridDim.z;
  for (U k = 0; k < blocks; ++k) {
    blockIdx = unravel(backwards && !test.waits_for_earlier_blocks ? blocks - 1 - k : k, gridDim);
    if (!run_block(body, backwards)) return false;
  }
  return true;
}

}  // namespace

U lane() { return current % 32; }

void yield() { scheduler = std::move(scheduler).resume(); }

const U64* meet(U mask, U64 value) {
  Thread& own = threads[current];
  own.mask = mask;
  own.value = value;
  meet_if_complete(mask);
  yield();
  return own.received.data();
}

U sync(U barrier, U count, bool vote) {
  threads[current].barrier = barrier;
  count_arrival(barrier, count, vote);
  yield();
  return threads[current].value;
}

void arrive(U barrier, U count) { count_arrival(barrier, count, false); }

}  // namespace twin

const char* execute(const Test& test, const Launch& launch, const U* input, U* memory) {
  std::vector<U> second(memory, memory + test.out_words + test.zero_words);
  if (!twin::run_grid(test, launch, input, memory, false)) return "deadlock";
  if (!twin::run_grid(test, launch, input, second.data(), true)) return "deadlock";
  return std::equal(second.begin(), second.end(), memory) ? nullptr : "race";
}
