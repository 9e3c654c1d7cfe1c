// Loops that wait for a write by another thread of their own wave.
//
//   while (atomicCAS(lock, 0, 1) != 0) {}     the lane that has the lock is held until all have left the loop
//   atomicExch(lock, 0);
//
// It takes a loop that polls one address and does no work of its own; a write to that address that another thread of
// the wave can reach with no barrier; and a branch that parts the two. A wait for the host, for another kernel or for
// another block lacks one of these.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <set>

#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"
#include "lowering/waves/rules.hpp"

namespace cuferry::lowering::waves {

using namespace llvm;

namespace {

using Instructions = SmallSetVector<const Instruction*, 16>;

const Value* address_of(const Instruction& access) {
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(access) ? access.getOperand(0) : getLoadStorePointerOperand(&access);
}

bool is_private(const Instruction& access) { return isa<AllocaInst>(getUnderlyingObject(address_of(access))); }

bool is_write(const Instruction& instruction) {
  return address_of(instruction) && !isa<LoadInst>(instruction) && !only_reads(instruction) && !is_private(instruction);
}

template <class Test>
bool any_in(const Loop& loop, Test test) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, test); });
}

// An iteration may come back to the same address, as in `while (i < n) if (ready[i]) ++i;`.
bool may_stand_still(const Instruction& access, const Loop& loop) {
  SmallVector<const Value*> cursors;
  for (const PHINode& cursor : loop.getHeader()->phis()) {
    const auto* next = dyn_cast<PHINode>(cursor.getIncomingValueForBlock(loop.getLoopLatch()));
    if (next && is_contained(next->incoming_values(), &cursor)) cursors.push_back(&cursor);
  }
  return is_invariant(address_of(access), loop, cursors);
}

// An atomic that takes a ticket, or an exchange that expects what it last saw, gets on by itself.
bool is_poll(const Instruction& read, const Loop& loop) {
  if (!address_of(read) || read.use_empty() || is_private(read) || !may_stand_still(read, loop)) return false;
  if (only_reads(read)) return true;
  if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&read))
    return is_invariant(exchange->getCompareOperand(), loop);
  if (const auto* update = dyn_cast<AtomicRMWInst>(&read)) {
    return is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or, AtomicRMWInst::And}, update->getOperation()) &&
           is_invariant(update->getValOperand(), loop);
  }
  return read.isVolatile() || read.isAtomic() || any_in(loop, [](const Instruction& other) {
           return isa<FenceInst>(other) || called_primitive(other) == Primitive::sleep;
         });
}

// The loop's instructions that decide when it ends.
Instructions deciders_of(const Loop& loop, const Variations& values) {
  Instructions deciders;
  const auto add = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction && loop.contains(instruction)) deciders.insert(instruction);
  };
  for (const BasicBlock* block : loop.blocks()) {
    if (loop.isLoopExiting(block)) add(block->getTerminator());
  }
  for (std::size_t i = 0; i < deciders.size(); ++i) {
    if (is_poll(*deciders[i], loop)) continue;
    for_each(deciders[i]->operands(), add);
    if (const auto* phi = dyn_cast<PHINode>(deciders[i])) for_each(values.choosers(*phi), add);
  }
  return deciders;
}

// A search that a flag can call off ends by itself. A limit on the tries does not make a wait any less of one.
bool does_work(const Loop& loop, const Instructions& deciders) {
  const auto moves_on = [&](const Instruction& access) {
    return address_of(access) && !is_private(access) && !may_stand_still(access, loop);
  };
  if (any_of(deciders, [&](const Instruction* decider) { return moves_on(*decider); })) return true;
  for (const PHINode& counter : loop.getHeader()->phis()) {
    const auto* step = dyn_cast<BinaryOperator>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
    if (!deciders.contains(&counter) || !step || !is_contained(step->operands(), &counter)) continue;
    const auto computes = [&](const User* user) {
      return user != step && deciders.contains(cast<Instruction>(user)) && !isa<CmpInst, CastInst, PHINode>(user);
    };
    if (any_of(counter.users(), computes) || any_in(loop, moves_on)) return true;
  }
  return false;
}

enum class Overlap { none, possible, evident };

class Wait {
 public:
  Wait(const Instruction& poll, const Loop& loop, const Divergence& divergence)
      : poll_(poll),
        loop_(loop),
        divergence_(divergence),
        values_(divergence.values),
        guards_(divergence.guards_of(poll)) {}

  // The loop's own write, such as the release of a lock, needs no thread to leave it.
  const Instruction* write_in_loop() const {
    for (const BasicBlock* block : loop_.blocks()) {
      for (const Instruction& write : *block) {
        const bool is_same_cell = is_write(write) && name_of(address_of(write)) == name_of(address_of(poll_));
        if (is_same_cell && !is_poll(write, loop_)) return &write;
      }
    }
    return nullptr;
  }

  // Whether a thread that does `write` can be in the wave of another one, which polls that address.
  Overlap overlap(const Instruction& write, bool in_other_warp) const {
    const Value* object = getUnderlyingObjectAggressive(address_of(poll_));
    if (name_of(object) != name_of(getUnderlyingObjectAggressive(address_of(write)))) return Overlap::none;
    const Guards guards = divergence_.guards_of(write);
    if (keeps_apart(guards)) return Overlap::none;
    const Variation polled = values_.of(address_of(poll_)), written = values_.of(address_of(write));
    const bool is_comparable = polled.offsets && written.offsets && polled.symbol == written.symbol;
    const Threads waiters = divergence_.threads_under(guards_), writers = divergence_.threads_under(guards);
    const unsigned wave = divergence_.widths.wave, group = in_other_warp ? divergence_.widths.warp : 1;
    bool has_pair = false;
    for (unsigned waiter = 0; waiter < block_threads && !has_pair; ++waiter) {
      for (unsigned writer = waiter / wave * wave; waiters[waiter] && writer / wave == waiter / wave; ++writer) {
        has_pair |= writers[writer] && writer / group != waiter / group &&
                    (!is_comparable || polled.offset(waiter) == written.offset(writer));
      }
    }
    if (!has_pair) return Overlap::none;
    if (is_comparable || polled.name() == written.name()) return Overlap::evident;
    // The addresses cannot be compared. A global cell that a whole wave writes alike is its signal to other blocks.
    const bool is_signal = write.isVolatile() || write.isAtomic();
    if (object->getType()->getPointerAddressSpace() == shared_space)
      return is_signal ? Overlap::evident : Overlap::none;
    if (!written.lanes().possible) return Overlap::none;
    const bool follows_data = !polled.offsets && written.lanes().evident;
    return is_signal && follows_data ? Overlap::evident : Overlap::possible;
  }

  std::optional<Hazard> hazard() const {
    std::optional<Hazard> found;
    for (const Fork& fork : divergence_.forks) {
      const bool waits_first = fork.leads_only_to(0, poll_);
      if (!waits_first && !fork.leads_only_to(1, poll_)) continue;
      // Lanes of one warp that have met since cannot be waiting for each other.
      for (const bool in_other_warp : {false, true}) {
        for (const Instruction* write : writes_from(fork.branch->getSuccessor(waits_first ? 1 : 0), in_other_warp)) {
          const Overlap shared = overlap(*write, in_other_warp);
          if (shared == Overlap::none) continue;
          found = {Hazard::Kind::wait, &poll_, write, &poll_, shared == Overlap::evident && fork.lanes.evident};
          if (found->is_evident) return found;
        }
      }
    }
    return found;
  }

 private:
  std::uint64_t name_of(const Value* value) const { return values_.of(value).name(); }

  // As `i == n` does, for an index that no two lanes share.
  bool admits_one_lane(const Guard& guard) const {
    const auto* test = dyn_cast<ICmpInst>(guard.condition);
    if (!test || test->getPredicate() != (guard.outcome ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE)) return false;
    const Variation left = values_.of(test->getOperand(0)), right = values_.of(test->getOperand(1));
    if (!left.offsets || !right.offsets) return false;
    std::set<std::uint64_t> differences;
    for (unsigned lane = 0; lane < divergence_.widths.wave; ++lane) {
      differences.insert(std::uint64_t(left.offset(lane)) - right.offset(lane));
    }
    return differences.size() == divergence_.widths.wave;
  }

  // Whether a thread under these guards is the one that waits, or is in another wave.
  bool keeps_apart(const Guards& others) const {
    return any_of(guards_, [&](const Guard& own) {
      if (is_contained(others, own)) return admits_one_lane(own);
      return !values_.of(own.condition).lanes().possible && is_invariant(own.condition, loop_) &&
             any_of(others, [&](const Guard& other) { return divergence_.contradict(own, other); });
    });
  }

  // The writes that a thread can reach from `start` without waiting itself. Each waiter has done those that dominate
  // the poll.
  SmallVector<const Instruction*> writes_from(const BasicBlock* start, bool passes_warp_operations) const {
    SmallVector<const Instruction*> writes;
    SmallSetVector<const BasicBlock*, 16> blocks;
    blocks.insert(start);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const auto end = find_if(*blocks[i], [&](const Instruction& stop) {
        return &stop == &poll_ || is_barrier(stop) || (!passes_warp_operations && is_warp_operation(stop));
      });
      for (const Instruction& write : make_range(blocks[i]->begin(), end)) {
        if (is_write(write) && !loop_.contains(&write) && !divergence_.tree.dominates(&write, &poll_))
          writes.push_back(&write);
      }
      if (end == blocks[i]->end()) blocks.insert_range(successors(blocks[i]));
    }
    return writes;
  }

  const Instruction& poll_;
  const Loop& loop_;
  const Divergence& divergence_;
  const Variations& values_;
  const Guards guards_;
};

std::optional<Hazard> hazard_of(const Loop& loop, const Divergence& divergence) {
  if (!loop.getLoopLatch() || any_in(loop, is_barrier)) return std::nullopt;
  const Instructions deciders = deciders_of(loop, divergence.values);
  if (does_work(loop, deciders)) return std::nullopt;
  // No optimiser follows a flag that is volatile.
  const bool is_kept_in_shape = any_of(
      deciders, [](const Instruction* read) { return isa<LoadInst>(read) && read->isVolatile() && is_private(*read); });
  std::optional<Hazard> found;
  for (const Instruction* poll : deciders) {
    if (!is_poll(*poll, loop) || divergence.loops.getLoopFor(poll->getParent()) != &loop) continue;
    const Wait wait(*poll, loop, divergence);
    const Instruction* release = wait.write_in_loop();
    if (const std::optional<Hazard> hazard = release ? std::nullopt : wait.hazard()) found = hazard;
    if (release && is_write(*poll) && !is_kept_in_shape && wait.overlap(*release, false) == Overlap::evident) {
      found = {Hazard::Kind::release_in_loop, poll, release, poll, false};
    }
    if (found && found->is_evident) break;
  }
  return found;
}

}  // namespace

void find_waits(const Divergence& divergence, std::vector<Hazard>& hazards) {
  for (const Loop* loop : divergence.loops.getLoopsInPreorder()) {
    if (const std::optional<Hazard> hazard = hazard_of(*loop, divergence)) hazards.push_back(*hazard);
  }
}

}  // namespace cuferry::lowering::waves
