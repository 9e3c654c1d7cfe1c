// align-variables: aligns variables so that their accesses can be wide. As with nvcc, a local array gets 16 bytes. A
// variable that this module defines gets what its widest access assumes. The dialect's align-for-casts did that for the
// accesses that it could follow; this pass assumes optimised code, and so also finds those whose pointer went through a
// struct. It only ever raises an alignment. It leaves declarations alone, and gives the copy of a parameter no more
// than its accesses assume.
//
//   %array = alloca [8 x float], align 4   ->   %array = alloca [8 x float], align 16

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool raise_alignment(Value& object, Align wanted) {
  if (auto* local = dyn_cast<AllocaInst>(&object); local && local->getAlign() < wanted) {
    local->setAlignment(wanted);
    return true;
  }
  auto* variable = dyn_cast<GlobalVariable>(&object);
  if (!variable || variable->isDeclaration() || variable->getPointerAlignment(variable->getDataLayout()) >= wanted)
    return false;
  variable->setAlignment(wanted);
  return true;
}

bool align_local(AllocaInst& local) {
  // nvcc copies a parameter word by word, which lets ptxas keep it in registers. Wide stores would not.
  if (local.hasMetadata(parameter_copy_metadata)) return false;
  const auto size = local.getAllocationSize(local.getDataLayout());
  if (!size || size->isZero()) return false;
  return raise_alignment(local, Align(std::min(cost::widest_access, bit_floor(size->getFixedValue()))));
}

bool align_accessed(const Value* pointer, Align assumed) {
  const Align wanted = std::min(assumed, Align(cost::widest_access));
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  bool changed = false;
  for (const Value* object : objects) changed |= raise_alignment(*const_cast<Value*>(object), wanted);
  return changed;
}

}  // namespace

bool align_variables(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    if (auto* local = dyn_cast<AllocaInst>(&instruction)) changed |= align_local(*local);
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      changed |= align_accessed(pointer, getLoadStoreAlignment(&instruction));
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
