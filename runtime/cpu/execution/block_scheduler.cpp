// A vector gang that is a whole warp does its own warp operations; one-thread gangs and split warps meet here.
#include "runtime/cpu/execution/block_scheduler.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <map>
#include <utility>

namespace cuferry::cpu {
namespace {

constexpr std::uint32_t collective_waits = wait_shuffle | wait_ballot | wait_match | wait_warp;
constexpr std::uint32_t barrier_waits = wait_block | wait_named | wait_arrive;

template <class Visit>
void for_each_lane(std::uint64_t lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

template <class Test>
std::uint64_t lanes_where(std::span<const Gang> warp, Test test) {
  std::uint64_t lanes = 0;
  for (std::size_t lane = 0; lane < warp.size(); ++lane) lanes |= std::uint64_t{test(warp[lane])} << lane;
  return lanes;
}

void exchange(std::span<Gang> warp, std::uint64_t group, std::uint32_t kind) {
  std::array<std::uint64_t, 64> results;
  const std::uint64_t votes = kind == wait_ballot ? lanes_where(warp, [](const Gang& g) { return g.value != 0; }) : 0;
  for_each_lane(group, [&](int lane) {
    const Gang& own = warp[lane];
    if (kind == wait_shuffle) {
      results[lane] = group >> own.operand & 1 ? warp[own.operand].value : 0;
    } else if (kind == wait_match) {
      results[lane] = lanes_where(warp, [&](const Gang& g) { return g.value == own.value; }) & group & own.members;
    } else {
      results[lane] = votes & group & own.members;
    }
  });
  for_each_lane(group, [&](int lane) {
    warp[lane].value = results[lane];
    warp[lane].wait = wait_ready;
  });
}

// Lanes meet if they name the same members, from whichever call, or if they are at the same call.
bool resolve_collectives(std::span<Gang> warp) {
  const std::uint64_t live = lanes_where(warp, [](const Gang& g) { return g.wait != wait_done; });
  std::uint64_t open = lanes_where(warp, [](const Gang& g) { return (g.wait & collective_waits) != 0; });
  bool released = false;
  while (open) {
    const Gang& first = warp[std::countr_zero(open)];
    const std::uint64_t alike =
        lanes_where(warp, [&](const Gang& g) { return g.wait == first.wait && g.members == first.members; });
    const std::uint64_t beside =
        lanes_where(warp, [&](const Gang& g) { return g.wait == first.wait && g.position == first.position; });
    // A lane that leaves itself out of its mask counts on the lanes beside it, as a GPU runs them together.
    const bool names_itself = first.members >> std::countr_zero(open) & 1;
    const std::uint64_t needed = (first.members & live) | (names_itself ? 0 : beside);
    open &= ~alike;
    if (needed & ~(alike | beside)) continue;
    open &= ~needed;
    exchange(warp, alike | needed, first.wait);
    released = true;
  }
  return released;
}

// The lanes that are furthest behind go first, so that a warp comes together again after a branch or a loop. If some
// lane polls, it may be waiting for any other, and all go.
bool resolve_steps(std::span<Gang> warp, bool others_released) {
  const bool polling = std::ranges::any_of(warp, [](const Gang& g) { return g.wait & (wait_spin | wait_yield); });
  if (others_released && !polling) return false;
  bool released = false;
  do {
    std::uint64_t earliest = std::numeric_limits<std::uint64_t>::max();
    for (const Gang& gang : warp) {
      if (gang.wait == wait_step) earliest = std::min(earliest, gang.position);
    }
    const std::uint64_t group =
        lanes_where(warp, [&](const Gang& g) { return g.wait == wait_step && g.position == earliest; });
    if (!group) break;
    for_each_lane(group, [&](int lane) {
      warp[lane].value = group;
      warp[lane].wait = wait_ready;
    });
    released = true;
  } while (polling);
  return released;
}

// The same among the gangs of a block. One that has only paused may be further behind than any of them.
bool resolve_numbered_steps(std::span<Gang> gangs, std::uint32_t waits) {
  const bool polling = waits & (wait_spin | wait_yield);
  if ((waits & wait_ready) && !polling) return false;
  std::uint32_t earliest = std::numeric_limits<std::uint32_t>::max();
  for (const Gang& gang : gangs) {
    if (gang.wait & wait_step) earliest = std::min(earliest, gang.wait);
  }
  for (Gang& gang : gangs) {
    if (polling ? gang.wait & wait_step : gang.wait == earliest) gang.wait = wait_ready;
  }
  return true;
}

bool resolve_warp(std::span<Gang> warp, std::uint32_t waits) {
  const bool met = (waits & collective_waits) && resolve_collectives(warp);
  const bool stepped = (waits & wait_step) && resolve_steps(warp, met);
  return met || stepped;
}

std::uint32_t barrier_of(const Gang& gang) { return gang.wait == wait_block ? 0 : gang.operand % barrier_ids; }

}  // namespace

void BlockScheduler::start(Block& block, const Variant& variant, std::uint32_t warp_size, std::size_t frame_stride) {
  block_ = &block;
  warp_size_ = warp_size;
  gangs_per_warp_ = variant.width == 1 ? warp_size : 1;
  frame_stride_ = frame_stride;
  std::fill_n(barriers_.begin(), std::exchange(barriers_used_, 0), Barrier{});
}

std::span<Gang> BlockScheduler::warp_at(std::size_t first) const {
  return gangs().subspan(first, std::min<std::size_t>(gangs_per_warp_, block_->gang_count - first));
}

bool BlockScheduler::resolve(std::uint32_t waits) {
  bool released = waits & wait_split;
  if (released) split_gangs();
  if (waits >> step_number_shift) {
    released |= resolve_numbered_steps(gangs(), waits);
  } else if (waits & (collective_waits | wait_step)) {
    const std::uint32_t threads = block_->size[0] * block_->size[1] * block_->size[2];
    for (std::uint32_t rank = 0; rank < threads; rank += warp_size_) {
      released |= gangs_per_warp_ == 1 ? resolve_split_warp(rank, waits) : resolve_warp(warp_at(rank), waits);
    }
  }
  if (waits & (barrier_waits | wait_counted)) released |= resolve_barriers();
  return released;
}

// Both halves keep the frame as it is and share the private arrays; each then looks only at its own lanes.
void BlockScheduler::split_off(Gang& gang, std::uint64_t lanes) {
  Gang& rest = block_->gangs[block_->gang_count];
  rest = gang;
  rest.frame = block_->gangs[0].frame + block_->gang_count++ * frame_stride_;
  std::memcpy(rest.frame, gang.frame, frame_stride_);
  rest.lanes = lanes;
  rest.wait = wait_ready;
  gang.lanes &= ~lanes;
}

void BlockScheduler::split_gangs() {
  for (Gang& gang : gangs()) {
    if (!(gang.wait & wait_split)) continue;
    gang.wait &= ~wait_split;
    split_off(gang, gang.lanes & ~gang.arrived);
  }
}

// Each lane's seat stands for it as a one-thread gang would.
bool BlockScheduler::resolve_split_warp(std::uint32_t rank, std::uint32_t waits) {
  const auto is_part = [rank](const Gang& gang) { return gang.rank == rank && gang.wait != wait_done; };
  const auto meets = [&](const Gang& gang) { return is_part(gang) && (gang.wait & (collective_waits | wait_step)); };
  if (std::ranges::none_of(gangs(), meets)) return false;
  const std::span<Gang> seats(block_->seats + rank, warp_size_);
  for (Gang& seat : seats) seat.wait = wait_done;
  std::uint64_t live = 0;
  for (const Gang& gang : gangs()) {
    if (!is_part(gang)) continue;
    live |= gang.lanes;
    std::uint32_t place = 0;
    std::memcpy(&place, gang.frame, sizeof place);
    for_each_lane(gang.lanes, [&](int lane) {
      seats[lane].wait = gang.wait;
      seats[lane].position = place;
      seats[lane].operand %= warp_size_;
    });
  }
  const bool released = resolve_warp(seats, waits);
  const std::uint64_t ready = lanes_where(seats, [](const Gang& seat) { return seat.wait == wait_ready; });
  for (Gang& gang : gangs()) {
    if (is_part(gang)) gang.position = live;
    if (!meets(gang) || !(gang.lanes & ready)) continue;
    if (gang.lanes & ~ready) {
      split_off(gang, gang.lanes & ready);
    } else {
      gang.wait = wait_ready;
    }
  }
  return released;
}

bool BlockScheduler::resolve_barriers() {
  std::uint32_t live_warps = 0;
  for (std::size_t first = 0; first < block_->gang_count; first += gangs_per_warp_) {
    live_warps += std::ranges::any_of(warp_at(first), [](const Gang& g) { return g.wait != wait_done; });
  }
  bool released = false;
  for (std::size_t first = 0; first < block_->gang_count; first += gangs_per_warp_) {
    const std::span<Gang> warp = warp_at(first);
    const auto leader = std::ranges::find_if(warp, [](const Gang& g) { return g.wait != wait_done; });
    if (leader == warp.end() || !(leader->wait & barrier_waits)) continue;
    const std::uint32_t id = barrier_of(*leader);
    const bool whole = std::ranges::all_of(
        warp, [&](const Gang& g) { return g.wait == wait_done || ((g.wait & barrier_waits) && barrier_of(g) == id); });
    if (!whole) continue;
    barriers_used_ = std::max(barriers_used_, id + 1);
    released |= arrive(warp);
    released |= complete(barriers_[id], live_warps);
  }
  // The warp that a barrier was waiting for may have exited.
  for (Barrier& barrier : std::span(barriers_).first(barriers_used_)) released |= complete(barrier, live_warps);
  return released;
}

// As on a GPU, a barrier counts whole warps, however many of their threads are left.
bool BlockScheduler::arrive(std::span<Gang> warp) {
  bool released = false;
  Barrier* barrier = nullptr;
  for (Gang& gang : warp) {
    if (gang.wait == wait_done) continue;
    gang.operand = barrier_of(gang);
    barrier = &barriers_[gang.operand];
    barrier->expected = gang.wait == wait_block ? 0 : gang.members;
    if (gang.wait == wait_named) barrier->votes += gang.value;
    if (gang.wait == wait_arrive) {
      gang.wait = wait_ready;
      released = true;
    } else {
      gang.wait = wait_counted;
      barrier->waiting.push_back(&gang);
    }
  }
  barrier->arrived += warp_size_;
  return released;
}

bool BlockScheduler::complete(Barrier& barrier, std::uint32_t live_warps) const {
  const std::uint32_t expected = barrier.expected ? barrier.expected : live_warps * warp_size_;
  if (barrier.arrived == 0 || barrier.arrived < expected) return false;
  for (Gang* gang : barrier.waiting) {
    gang->value = barrier.votes;
    gang->wait = wait_ready;
  }
  barrier.waiting.clear();
  barrier.arrived = 0;
  barrier.votes = 0;
  return true;
}

std::string BlockScheduler::describe_waits() const {
  std::map<std::string, int> threads;
  for (const Gang& gang : gangs()) {
    std::string place = "have exited";
    if (gang.wait & collective_waits) place = "wait in a warp operation for lanes that do not come";
    if (gang.wait == wait_grid) place = "wait at a grid barrier";
    if (gang.wait & (barrier_waits | wait_counted)) {
      place = "wait at barrier " + std::to_string(barrier_of(gang));
      const std::uint32_t expected = barriers_[barrier_of(gang)].expected;
      if (expected) place += ", which expects " + std::to_string(expected);
    }
    threads[place] += std::popcount(gang.lanes);
  }
  std::string text;
  for (const auto& [place, count] : threads) {
    text += (text.empty() ? std::to_string(count) + " threads " : "; " + std::to_string(count) + " ") + place;
  }
  return text;
}

}  // namespace cuferry::cpu
