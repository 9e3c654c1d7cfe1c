// keep-lockstep: a warp that has not parted does each access in all its lanes before the next, and older programs count
// on that with no barrier and no `volatile`. This pass assumes the optimised body of a kernel, with packed parameters.
// It marks each access for which it cannot rule out that threads talk so. A kernel with marks gets gangs that are whole
// warps, or suspensions from step-gangs and step-racing-accesses.
//
// Two accesses cannot talk if a barrier is between them, if neither writes, if both are atomic, if they are to
// different variables or fields, or if they stay with the thread's own cells. The last means one address, but for the
// fields of a record, which is a sum of multiples of the thread's indices and changes in a loop only by the size of the
// block or the grid. Different pointer parameters are taken to be different arrays, unless `parameters_may_alias`.
//
//   row[x] = row[31 - x];   // Both are marked.
//   row[x] = 2 * row[x];    // Neither is.
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>
#include <numeric>
#include <optional>
#include <vector>

#include "lowering/compat/lockstep.hpp"
#include "lowering/compat/passes.hpp"
#include "lowering/cpu/analysis/address_sum.hpp"
#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/analysis/own_cells.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// The accesses that no barrier parts from each other, by what they may point into. Null stands for anything.
using Interval = MapVector<const Value*, SmallVector<Access>>;

void add_access(Interval& interval, const Access& access) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(access.address, objects, nullptr, 0);
  for (const Value* object : objects) {
    const auto* variable = dyn_cast<GlobalVariable>(object);
    if (isa<AllocaInst, Argument, ConstantData>(object) || (variable && variable->isConstant())) continue;
    interval[variable || is_global_object(object) ? object : nullptr].push_back(access);
  }
}

void add_accesses(Interval& interval, Instruction& instruction) {
  if (auto* block = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto* length = dyn_cast<ConstantInt>(block->getLength());
    const auto bytes = length ? std::optional(length->getSExtValue()) : std::nullopt;
    add_access(interval, {block, block->getRawDest(), bytes, true});
    if (auto* copy = dyn_cast<MemTransferInst>(block))
      add_access(interval, {block, copy->getRawSource(), bytes, false});
  } else if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
             !instruction.hasMetadata(LLVMContext::MD_invariant_load)) {
    const bool is_store = isa<StoreInst>(instruction);
    const bool is_load = isa<LoadInst>(instruction);
    Type* type = is_load ? instruction.getType() : instruction.getOperand(is_store ? 0 : 1)->getType();
    const std::int64_t bytes = instruction.getDataLayout().getTypeStoreSize(type);
    add_access(interval, {&instruction, instruction.getOperand(is_store ? 1 : 0), bytes, !is_load});
  }
}

// Barriers cut blocks into pieces, and the pieces that an edge joins are one interval.
std::vector<Interval> find_intervals(Function& body) {
  DenseMap<const BasicBlock*, std::pair<unsigned, unsigned>> ends;
  unsigned count = 0;
  for (const BasicBlock& block : body) {
    const unsigned barriers = count_if(block, waits_at_barrier);
    ends[&block] = {count, count + barriers};
    count += barriers + 1;
  }
  IntEqClasses pieces(count);
  for (const BasicBlock& block : body) {
    for (const BasicBlock* next : successors(&block)) pieces.join(ends[&block].second, ends[next].first);
  }
  pieces.compress();
  std::vector<Interval> intervals(pieces.getNumClasses());
  for (BasicBlock& block : body) {
    unsigned piece = ends[&block].first;
    for (Instruction& instruction : block) {
      piece += waits_at_barrier(instruction);
      add_accesses(intervals[pieces[piece]], instruction);
    }
  }
  return intervals;
}

bool may_talk(ArrayRef<Access> accesses) {
  return accesses.size() > 1 && any_of(accesses, [](const Access& access) { return access.writes; }) &&
         !all_of(accesses, [](const Access& access) { return access.instruction->isAtomic(); });
}

// Accesses to different fields of one array's records do not meet, whatever their indices.
SmallVector<SmallVector<Access>> split_by_field(const SmallVector<Access>& accesses) {
  const auto sum_of = [](const Access& access) {
    return AddressSum(access.address, access.instruction->getDataLayout());
  };
  const Value* array = sum_of(accesses.front()).root;
  std::int64_t record = 0;
  for (const Access& access : accesses) {
    const AddressSum sum = sum_of(access);
    if (!array || sum.root != array || !is_global_object(array) || !access.bytes) return {accesses};
    for (const auto& [index, scale] : sum.scales) record = std::gcd(record, scale.trunc(32).getSExtValue());
  }
  if (record == 0) return {accesses};
  std::map<std::pair<std::int64_t, std::int64_t>, SmallVector<Access>> fields;
  for (const Access& access : accesses)
    fields[{mod(sum_of(access).constant.getSExtValue(), record), *access.bytes}].push_back(access);
  std::int64_t end = 0;
  for (const auto& [offset, bytes] : make_first_range(fields)) {
    if (offset < end || offset + bytes > record) return {accesses};
    end = offset + bytes;
  }
  return to_vector(make_second_range(fields));
}

void mark(ArrayRef<Access> accesses) {
  for (const Access& access : accesses)
    access.instruction->setMetadata(races_metadata, MDNode::get(access.instruction->getContext(), {}));
}

}  // namespace

void keep_lockstep(Function& body, bool parameters_may_alias) {
  OwnCells own_cells(body);
  for (Interval& interval : find_intervals(body)) {
    const SmallVector<Access> anywhere = interval.lookup(nullptr);
    SmallVector<Access> through_parameters;
    for (auto& [object, accesses] : interval) {
      if (object && !isa<GlobalVariable>(object)) append_range(through_parameters, accesses);
      if (object) append_range(accesses, anywhere);
      if (!may_talk(accesses) || own_cells.has_all(accesses)) continue;
      for (const SmallVector<Access>& field : split_by_field(accesses)) {
        if (may_talk(field) && !own_cells.has_all(field)) mark(field);
      }
    }
    if (parameters_may_alias && may_talk(through_parameters) && !own_cells.has_all(through_parameters))
      mark(through_parameters);
  }
}

}  // namespace cuferry::lowering::cpu
