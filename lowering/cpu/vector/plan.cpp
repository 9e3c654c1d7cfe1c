// Shapes decide which branches divide the lanes, and those decide which phis vary: the two take turns until both
// stand still.
#include "lowering/cpu/vector/plan.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Instructions.h>

#include "lowering/cpu/analysis/effects.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool merge(Pending& into, const Pending& from) {
  bool changed = false;
  for (const auto& [position, sender] : from) {
    const auto [entry, is_new] = into.try_emplace(position, sender);
    changed |= is_new || entry->second < sender;
    entry->second = std::max(entry->second, sender);
  }
  return changed;
}

}  // namespace

Plan::Plan(Function& function, Style style, bool speculative)
    : style(style), speculative(speculative), order(function), shapes(style.width), stages(order.blocks.size()) {
  // Blocks run in order, so none before the first effect or loop can have had one.
  for (const BasicBlock* block : order.blocks) {
    const bool has_effect =
        any_of(*block, [](const Instruction& instruction) { return instruction.mayWriteToMemory(); });
    if (!speculative || has_effect || order.loops[block]) break;
    may_start_again_.insert(block);
  }
  update_shapes();
  do {
    std::vector<Pending> carried(stages.size());
    while (follow_lanes(carried)) {
    }
  } while (update_shapes());
}

bool Plan::lanes_disagree(const BasicBlock& block) const {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) return false;
  const Shape condition = shapes.of(branch->getCondition());
  return !condition.is_uniform() && !(condition.is_linear() && may_start_again_.contains(&block));
}

bool Plan::update_shapes() {
  bool ever_changed = false;
  for (bool changed = true; changed; ever_changed |= changed) {
    changed = false;
    for (const auto [block, stage] : zip(order.blocks, stages)) {
      for (const Instruction& instruction : *block) {
        if (!instruction.isTerminator()) changed |= shapes.update(instruction, stage.is_join);
      }
    }
  }
  return ever_changed;
}

Jump Plan::jump(Pending pending, unsigned certain_target) {
  if (pending.empty()) return {};
  const Jump result{pending.begin()->first, pending.begin()->first == certain_target};
  pending.erase(pending.begin());
  Stage& stage = stages[result.target];
  stage.may_be_empty |= !result.certain;
  merge(stage.others, pending);
  return result;
}

// One pass in order. `carried` is what is pending over each loop's back edge; returns whether that has grown.
bool Plan::follow_lanes(std::vector<Pending>& carried) {
  for (Stage& stage : stages) stage = {.is_join = stage.is_join};
  bool grown = false;
  for (unsigned here = 0; here < stages.size(); ++here) {
    Stage& stage = stages[here];
    const BasicBlock& block = *order.blocks[here];
    merge(stage.others, carried[here]);
    // The lanes must be somewhere.
    stage.may_be_empty &= !stage.others.empty();
    stage.has_parents_lanes =
        all_of(stage.others, [&](const auto& entry) { return entry.second < order.parents[here]; });
    if (stage.may_be_empty) stage.skip = jump(stage.others, Jump::out);

    const auto send = [&](Pending& pending, unsigned target) {
      if (target <= here) return;
      stages[target].is_join |= pending.contains(target);
      pending[target] = here;
    };
    const auto go_round = [&](Pending pending, unsigned header) {
      // To the next iteration, lanes that left are as if they had never come in.
      for (auto& entry : pending) entry.second = std::min(entry.second, header - 1);
      grown |= merge(carried[header], pending);
    };
    const auto targets = map_to_vector(successors(&block), [&](const BasicBlock* to) { return order.position_of(to); });
    if (lanes_disagree(block)) {
      Pending pending = stage.others;
      for (const unsigned target : targets) send(pending, target);
      if (*min_element(targets) <= here) go_round(pending, *min_element(targets));
      stage.next[0] = jump(std::move(pending), Jump::out);
      continue;
    }
    // After a suspension the gang may be the half that was split off, with no lanes here.
    const Instruction* last = block.getTerminator()->getPrevNode();
    const bool may_split = last && suspends_gang(*last);
    for (const auto [index, target] : enumerate(targets)) {
      Pending pending = stage.others;
      send(pending, target);
      if (target <= here) go_round(pending, target);
      stage.next[index] =
          target <= here ? Jump{target, true} : jump(std::move(pending), may_split ? Jump::out : target);
    }
  }
  return grown;
}

}  // namespace cuferry::lowering::cpu
