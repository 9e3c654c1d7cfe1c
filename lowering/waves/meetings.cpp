// Warp operations and barriers at which threads of one wave would meet from different places.
//
//   if (x) a = __shfl_sync(~0, ...); else b = __shfl_sync(~0, ...);      two branches
//   for (...) if (x[i]) a += __shfl_sync(~0, ...);                       two iterations
//
// One operation under a condition is no hazard. The lanes that skip it have no other at which to meet, so the program
// does not count on them.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <bit>

#include "lowering/primitives.hpp"
#include "lowering/waves/rules.hpp"

namespace cuferry::lowering::waves {

using namespace llvm;

namespace {

struct Meeting {
  const Instruction* call;
  // Two can meet only if they have the same primitive, and the same mask or number of barrier.
  std::pair<std::optional<Primitive>, std::uint64_t> identity;
  // The bits in which the indices of two lanes that depend on each other here can differ.
  unsigned span;
  Guards guards;
};

unsigned span_of(const Instruction& operation, const Divergence& divergence) {
  const unsigned in_warp = divergence.widths.warp - 1;
  const Variation mask = divergence.values.of(operation.getOperand(0));
  // Each group of lanes has a mask of its own.
  unsigned span = in_warp & ~mask.lanes().possible;
  if (const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(0))) {
    const std::uint64_t members = constant->getZExtValue();
    span = 0;
    for (unsigned lane = 0; lane < 64; ++lane) span |= members >> lane & 1 ? lane ^ std::countr_zero(members) : 0;
  }
  if (called_primitive(operation) != Primitive::shuffle) return span & in_warp;
  const Variation source = divergence.values.of(operation.getOperand(2));
  unsigned crossed = source.is_exact() ? 0 : in_warp;
  for (unsigned lane = 0; source.is_exact() && lane <= in_warp; ++lane) crossed |= lane ^ source.offset(lane);
  return span & crossed & in_warp;
}

std::vector<Meeting> find_meetings(const Divergence& divergence) {
  std::vector<Meeting> meetings;
  for (const Instruction& call : instructions(divergence.function)) {
    if (!is_warp_operation(call) && (!is_barrier(call) || called_primitive(call) == Primitive::grid_sync)) continue;
    const unsigned span = is_barrier(call) ? divergence.widths.wave - 1 : span_of(call, divergence);
    Guards guards = divergence.guards_of(call);
    erase_if(guards,
             [&](const Guard& guard) { return !(divergence.values.of(guard.condition).lanes() & span).evident; });
    meetings.push_back(
        {&call, {called_primitive(call), divergence.values.of(call.getOperand(0)).name()}, span, guards});
  }
  return meetings;
}

Hazard apart(const Meeting& first, const Meeting& second, const Instruction* cause, bool is_evident) {
  const auto kind = is_barrier(*first.call) ? Hazard::Kind::barriers : Hazard::Kind::warp_operations;
  return {kind, first.call, second.call, cause, is_evident};
}

void find_in_two_arms(const Fork& fork, ArrayRef<Meeting> meetings, std::vector<Hazard>& hazards) {
  for (const Meeting& first : meetings) {
    if (!fork.leads_only_to(0, *first.call)) continue;
    for (const Meeting& second : meetings) {
      const LaneBits lanes = fork.lanes & (first.span | second.span);
      if (!lanes.possible || first.identity != second.identity || !fork.leads_only_to(1, *second.call)) continue;
      hazards.push_back(apart(first, second, fork.branch, lanes.evident));
      if (lanes.evident) return;
    }
  }
}

// As in `if (x) ...; if (!x) ...;`.
void find_under_opposite_guards(const Meeting& first, const Meeting& second, const Divergence& divergence,
                                std::vector<Hazard>& hazards) {
  if (first.identity != second.identity) return;
  for (const Guard& one : first.guards) {
    // What ends a loop held in its iterations, and does not afterwards.
    const auto* cause = dyn_cast<Instruction>(one.condition);
    const Loop* loop = cause ? divergence.loops.getLoopFor(cause->getParent()) : nullptr;
    if (!cause || (loop && !(loop->contains(first.call) && loop->contains(second.call)))) continue;
    if (any_of(second.guards, [&](const Guard& other) { return divergence.contradict(one, other); })) {
      return hazards.push_back(apart(first, second, cause, true));
    }
  }
}

// Whether a lane that fails the condition may pass it in a later iteration. One that is past a bound stays there.
bool may_recur(const Value* condition, const Loop& loop, const Variations& values, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  if (is_invariant(condition, loop) || !values.of(condition).lanes().possible) return false;
  const auto& instruction = cast<Instruction>(*condition);
  const auto is_index = [&](const Value* side) { return values.of(side).offsets || is_invariant(side, loop); };
  if (const auto* order = dyn_cast<ICmpInst>(condition))
    return order->isEquality() || !all_of(order->operands(), is_index);
  if (depth == deepest || !isa<PHINode, SelectInst, BinaryOperator>(instruction)) return true;
  const auto recurs = [&](const Value* part) { return may_recur(part, loop, values, depth + 1); };
  const auto* phi = dyn_cast<PHINode>(condition);
  return any_of(instruction.operands(), recurs) || (phi && any_of(values.choosers(*phi), recurs));
}

void find_in_two_iterations(const Fork& fork, ArrayRef<Meeting> meetings, const Divergence& divergence,
                            std::vector<Hazard>& hazards) {
  if (!fork.loop || !may_recur(fork.branch->getCondition(), *fork.loop, divergence.values)) return;
  // Lanes that leave an inner loop early are seldom meant to meet those that are still in it.
  const bool ends_inner_loop = divergence.loops.getLoopFor(fork.branch->getParent()) != fork.loop;
  for (const Meeting& meeting : meetings) {
    const LaneBits lanes = fork.lanes & meeting.span;
    if (!lanes.evident || is_barrier(*meeting.call) || !is_invariant(meeting.call->getOperand(0), *fork.loop)) continue;
    if (fork.leads_only_to(0, *meeting.call) || fork.leads_only_to(1, *meeting.call)) {
      return hazards.push_back({Hazard::Kind::iterations, meeting.call, nullptr, fork.branch, !ends_inner_loop});
    }
  }
}

}  // namespace

void find_missed_meetings(const Divergence& divergence, std::vector<Hazard>& hazards) {
  const std::vector<Meeting> meetings = find_meetings(divergence);
  for (const Fork& fork : divergence.forks) {
    const std::size_t before = hazards.size();
    find_in_two_arms(fork, meetings, hazards);
    if (hazards.size() == before) find_in_two_iterations(fork, meetings, divergence, hazards);
  }
  const auto is_evident = [](const Hazard& hazard) { return hazard.is_evident; };
  for (auto first = meetings.begin(); first != meetings.end() && none_of(hazards, is_evident); ++first) {
    for (auto second = first + 1; second != meetings.end(); ++second) {
      find_under_opposite_guards(*first, *second, divergence, hazards);
    }
  }
}

}  // namespace cuferry::lowering::waves
