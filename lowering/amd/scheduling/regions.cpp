// A region starts at a hazard, or as far before it as it takes to have one entry. It ends at a block barrier that every
// lane reaches after the same number of others, or else with the kernel.
#include "lowering/amd/scheduling/regions.hpp"

#include <llvm/IR/CFG.h>

#include "lowering/amd/scheduling/hazards.hpp"
#include "lowering/amd/scheduling/uniformity.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// It only chooses between right programs.
constexpr unsigned most_barriers_before_the_end = 8;

struct Extent {
  BasicBlock* head;
  BitVector blocks;
};

struct Findings {
  BitVector warp_forks;
  Hazards hazards;
};

class RegionFinder {
 public:
  RegionFinder(Function& kernel, unsigned warp_size, unsigned wave_size)
      : flow_(kernel), warp_size_(warp_size), wave_size_(wave_size) {}

  std::vector<Region> find() {
    // What lanes read in a region may differ between them afterwards, and so make further hazards.
    Findings general;
    for (BitVector before; std::exchange(before, covered_) != covered_;) {
      general = examine(Lanes::of_warp, covered_);
      for (const unsigned hazard : general.hazards.all.set_bits()) cover(flow_.blocks[hazard]);
    }
    if (extents_.empty()) return {};
    Findings regular;
    for (BitVector apart = flow_.no_blocks(), before; std::exchange(before, apart) != apart;) {
      regular = examine(Lanes::of_regular_warp, apart);
      for (const Extent& extent : extents_) {
        if (unit_of(extent, regular) == Unit::lanes) apart |= extent.blocks;
      }
    }
    std::vector<Region> regions;
    for (const Extent& extent : extents_) {
      Region& region = regions.emplace_back(Region{extent.head, {}, {}, suspensions_of(extent, general), {}});
      if (unit_of(extent, regular) < region.suspensions.unit) region.when_regular = suspensions_of(extent, regular);
      const BitVector own = with_head(extent);
      for (const unsigned position : own.set_bits()) {
        if (extent.blocks[position]) region.blocks.insert(flow_.blocks[position]);
        for (BasicBlock* next : successors(flow_.blocks[position])) {
          if (!flow_.has(flow_.live, next) && !flow_.has(flow_.may_return, next)) region.failures.insert(next);
        }
      }
    }
    return regions;
  }

 private:
  Findings examine(Lanes lanes, const BitVector& apart) const {
    const BitVector warp_forks = divergent_forks(flow_, lanes, warp_size_, apart);
    const BitVector wave_forks =
        wave_size_ == warp_size_ ? warp_forks : divergent_forks(flow_, Lanes::of_two_warps, warp_size_, covered_);
    return {warp_forks, find_hazards(flow_, wave_forks, warp_forks, warp_size_, wave_size_)};
  }

  BitVector with_head(const Extent& extent) const {
    return BitVector(extent.blocks).set(flow_.position_of(extent.head));
  }

  // Adds to `blocks` those that lanes reach from `starts` with no block barrier. Returns the barriers.
  Blocks advance(const Blocks& starts, BitVector& blocks) const {
    Blocks barriers, reached;
    for (BasicBlock* start : starts) reached.insert_range(successors(start));
    for (std::size_t i = 0; i < reached.size(); ++i) {
      BasicBlock* block = reached[i];
      if (flow_.has(flow_.block_barriers, block)) {
        barriers.insert(block);
      } else if (flow_.has(flow_.live, block)) {
        blocks.set(flow_.position_of(block));
        reached.insert_range(successors(block));
      }
    }
    return barriers;
  }

  // Lanes must not come back in from behind the barrier, other than through the head.
  bool can_end(const Extent& extent, const BasicBlock* barrier, const BitVector& hazards) const {
    const BitVector own = with_head(extent);
    const auto is_entered_again = [&](unsigned position) {
      const BasicBlock* block = flow_.blocks[position];
      return flow_.dominators.dominates(extent.head, block) &&
             !all_of(predecessors(block), [&](const BasicBlock* from) { return flow_.has(own, from); });
    };
    return !flow_.has(own, barrier) && !hazards.test(own) && none_of(extent.blocks.set_bits(), is_entered_again);
  }

  BitVector blocks_after(BasicBlock* head, const BitVector& hazards) const {
    BitVector blocks = flow_.no_blocks();
    Blocks starts;
    starts.insert(head);
    for (unsigned passed = 0; !starts.empty(); ++passed) {
      starts = advance(starts, blocks);
      const bool may_end = passed <= most_barriers_before_the_end;
      if (may_end && starts.size() == 1 && can_end({head, blocks}, starts[0], hazards)) break;
      if (!may_end) starts.remove_if([&](const BasicBlock* barrier) { return flow_.has(blocks, barrier); });
      for (const BasicBlock* barrier : starts) blocks.set(flow_.position_of(barrier));
    }
    return blocks;
  }

  Extent extent_around(const BitVector& hazards) const {
    const auto dominate = [&](BasicBlock* head, const BitVector& blocks) {
      for (const unsigned each : blocks.set_bits()) {
        head = flow_.dominators.findNearestCommonDominator(head, flow_.blocks[each]);
      }
      return head;
    };
    for (BasicBlock* head = dominate(flow_.blocks[hazards.find_first()], hazards);;) {
      Extent extent{head, blocks_after(head, hazards)};
      head = flow_.has(extent.blocks, head) ? flow_.dominators[head]->getIDom()->getBlock()
                                            : dominate(head, extent.blocks);
      if (head == extent.head) return extent;
    }
  }

  void cover(BasicBlock* hazard) {
    if (any_of(extents_, [&](const Extent& other) { return flow_.has(with_head(other), hazard); })) return;
    BitVector needed = flow_.no_blocks().set(flow_.position_of(hazard));
    for (;;) {
      const Extent extent = extent_around(needed);
      const BitVector own = with_head(extent);
      auto* other = find_if(extents_, [&](const Extent& each) { return own.anyCommon(with_head(each)); });
      if (other == extents_.end()) {
        covered_ |= extent.blocks;
        return extents_.push_back(extent);
      }
      needed |= with_head(*other);
      extents_.erase(other);
    }
  }

  BitVector always_suspending(const Extent& extent) const {
    BitVector blocks = flow_.block_barriers;
    return ((blocks |= flow_.named_barriers) |= flow_.waits) &= extent.blocks;
  }

  // A warp stays whole unless it is suspended while its lanes are in different places.
  Unit unit_of(const Extent& extent, const Findings& findings) const {
    BitVector own = with_head(extent);
    if (!own.anyCommon(findings.hazards.all)) return Unit::wave;
    if (own.anyCommon(findings.hazards.of_lanes)) return Unit::lanes;
    const BitVector suspending = always_suspending(extent);
    own &= findings.warp_forks;
    const auto splits = [&](unsigned fork) { return flow_.span_of(flow_.blocks[fork]).blocks.anyCommon(suspending); };
    return any_of(own.set_bits(), splits) ? Unit::lanes : Unit::warps;
  }

  static SmallVector<PHINode*, 2> cursors_of(const Loop& loop) {
    SetVector<const Value*> sources;
    for (const BasicBlock* block : loop.blocks()) {
      for (const Instruction& access : *block) {
        if (const Value* address = accessed_address(access)) sources.insert(address);
      }
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!loop.isLoopInvariant(sources[i])) sources.insert_range(cast<User>(sources[i])->operand_values());
    }
    SmallVector<PHINode*, 2> cursors;
    for (PHINode& phi : loop.getHeader()->phis()) {
      if (sources.contains(&phi) && phi.getType()->isIntOrPtrTy()) cursors.push_back(&phi);
    }
    return cursors;
  }

  Suspensions suspensions_of(const Extent& extent, const Findings& findings) const {
    Suspensions found{unit_of(extent, findings), {}, {}};
    if (found.unit == Unit::wave) return found;
    BitVector suspending = always_suspending(extent);
    if (found.unit == Unit::lanes) {
      ((suspending |= flow_.warp_operations) |= flow_.aligned_operations) &= extent.blocks;
      const BitVector forks = with_head(extent) &= findings.warp_forks;
      for (const unsigned fork : forks.set_bits()) {
        const Span& span = flow_.span_of(flow_.blocks[fork]);
        if (span.end && flow_.has(extent.blocks, span.end) && span.blocks.anyCommon(suspending))
          found.joins.insert(span.end);
      }
      for (const BasicBlock* join : found.joins) suspending.set(flow_.position_of(join));
    }
    // No cycle may be left that a lane can enter in its middle.
    for (const Loop* loop : flow_.loops.getLoopsInPreorder()) {
      BasicBlock *latch = loop->getLoopLatch(), *header = loop->getHeader();
      if (!flow_.has(extent.blocks, latch)) continue;
      bool is_cut = false, is_entered = false;
      for (const BasicBlock* block : loop->blocks()) {
        const bool is_yield = flow_.has(flow_.waits, block);
        is_entered |= flow_.has(suspending, block) && block != latch;
        is_cut |= flow_.has(suspending, block) && !is_yield && flow_.dominators.dominates(block, latch);
      }
      if (flow_.has(flow_.waits, latch)) {
        found.back_edges.push_back({latch, header, true, is_entered, cursors_of(*loop)});
      } else if (is_entered && !is_cut) {
        found.back_edges.push_back({latch, header, false, true, {}});
      }
    }
    return found;
  }

  const Flow flow_;
  const unsigned warp_size_, wave_size_;
  SmallVector<Extent, 0> extents_;
  BitVector covered_ = flow_.no_blocks();
};

}  // namespace

std::vector<Region> find_regions(Function& kernel, unsigned warp_size, unsigned wave_size) {
  return RegionFinder(kernel, warp_size, wave_size).find();
}

}  // namespace cuferry::lowering::amd
