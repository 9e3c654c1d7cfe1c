// Threads write their own cells of an array, and then comes a read of a fixed cell, or in shared memory of any other.
#include "lowering/cpu/unsynchronised_reads.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/shared_memory.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

using ValueSet = SetVector<const Value*>;

ValueSet find_values_of_one_thread(Function& body) {
  ValueSet values;
  for (const Instruction& step : instructions(body)) {
    const auto primitive = called_primitive(step);
    if (primitive == Primitive::thread_index || primitive == Primitive::lane_index) values.insert(&step);
  }
  for (std::size_t i = 0; i < values.size(); ++i) values.insert_range(values[i]->users());
  return values;
}

bool is_read_by_others(const Value* array, ArrayRef<const StoreInst*> writes, const ValueSet& of_one_thread) {
  SmallPtrSet<const Value*, 8> written;
  SmallVector<const Instruction*> work;
  for (const StoreInst* write : writes) {
    written.insert(write->getPointerOperand());
    work.push_back(write);
  }
  SmallPtrSet<const Instruction*, 32> seen;
  while (!work.empty()) {
    const Instruction* step = work.pop_back_val();
    if (waits_at_barrier(*step) || !seen.insert(step).second) continue;
    const Value* address = isa<LoadInst>(step) ? step->getOperand(0) : nullptr;
    if (address && getUnderlyingObject(address, 0) == array &&
        (!of_one_thread.contains(address) || (is_shared(*address) && !written.contains(address)))) {
      return true;
    }
    if (!step->isTerminator()) {
      work.push_back(step->getNextNode());
      continue;
    }
    for (const BasicBlock* next : successors(step)) work.push_back(&next->front());
  }
  return false;
}

}  // namespace

bool may_read_neighbours_writes(Function& body) {
  const ValueSet of_one_thread = find_values_of_one_thread(body);
  MapVector<const Value*, SmallVector<const StoreInst*>> writes;
  for (const StoreInst* write : instructions_of<StoreInst>(body)) {
    const Value* array = getUnderlyingObject(write->getPointerOperand(), 0);
    const bool is_common = !isa<AllocaInst>(array) && !of_one_thread.contains(array);
    if (is_common && of_one_thread.contains(write->getPointerOperand())) writes[array].push_back(write);
  }
  return any_of(writes, [&](const auto& entry) { return is_read_by_others(entry.first, entry.second, of_one_thread); });
}

}  // namespace cuferry::lowering::cpu
