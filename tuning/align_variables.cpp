// Aligns variables so that their accesses can be wide. As with nvcc, dynamic shared memory and local arrays get 16
// bytes. Any other variable gets what its widest access assumes, which a cast may have made more than was declared.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

constexpr uint64_t widest_access = 16;

bool align_local(AllocaInst& local) {
  // nvcc copies a parameter word by word, which lets ptxas keep it in registers. Wide stores would not.
  if (local.hasMetadata(parameter_copy_metadata)) return false;
  const auto size = local.getAllocationSize(local.getDataLayout());
  if (!size || size->isZero()) return false;
  const Align wanted(std::min(widest_access, bit_floor(size->getFixedValue())));
  if (local.getAlign() >= wanted) return false;
  local.setAlignment(wanted);
  return true;
}

bool raise_alignment(GlobalVariable& variable, Align wanted) {
  if (variable.getPointerAlignment(variable.getDataLayout()) >= wanted) return false;
  variable.setAlignment(wanted);
  return true;
}

bool align_dynamic_shared(Value* operand) {
  bool changed = false;
  if (auto* expression = dyn_cast<ConstantExpr>(operand)) {
    for (Value* part : expression->operands()) changed |= align_dynamic_shared(part);
  }
  auto* variable = dyn_cast<GlobalVariable>(operand);
  if (!variable || !variable->isDeclaration() || variable->getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED)
    return changed;
  Type* type = variable->getValueType();
  return type->isSized() && variable->getDataLayout().getTypeAllocSize(type) == 0 &&
         raise_alignment(*variable, Align(widest_access));
}

bool align_accessed(const Value* pointer, Align assumed) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  bool changed = false;
  for (const Value* object : objects) {
    auto* variable = dyn_cast<GlobalVariable>(const_cast<Value*>(object));
    if (variable && !variable->isDeclaration())
      changed |= raise_alignment(*variable, std::min(assumed, Align(widest_access)));
  }
  return changed;
}

}  // namespace

bool align_variables(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    for (Value* operand : instruction.operands()) changed |= align_dynamic_shared(operand);
    if (auto* local = dyn_cast<AllocaInst>(&instruction)) changed |= align_local(*local);
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      changed |= align_accessed(pointer, getLoadStoreAlignment(&instruction));
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
