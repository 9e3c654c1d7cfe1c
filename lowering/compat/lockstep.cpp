// Threads write their own cells of an array, and then comes a read of a fixed cell, or in shared memory of any other.
#include "lowering/compat/lockstep.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

using ValueSet = SetVector<const Value*>;

ValueSet find_values_of_one_thread(Function& body) {
  ValueSet values;
  for (const Instruction& instruction : instructions(body)) {
    const auto primitive = called_primitive(instruction);
    if (primitive == Primitive::thread_index || primitive == Primitive::lane_index) values.insert(&instruction);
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
    const Instruction* instruction = work.pop_back_val();
    if (waits_at_barrier(*instruction) || !seen.insert(instruction).second) continue;
    const Value* address = isa<LoadInst>(instruction) ? instruction->getOperand(0) : nullptr;
    if (address && getUnderlyingObject(address, 0) == array &&
        (!of_one_thread.contains(address) || (is_shared(*address) && !written.contains(address)))) {
      return true;
    }
    if (!instruction->isTerminator()) {
      work.push_back(instruction->getNextNode());
      continue;
    }
    for (const BasicBlock* next : successors(instruction)) work.push_back(&next->front());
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
