#include "overlay/hazards/doubles.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "lowering/functions.hpp"
#include "lowering/kernels.hpp"
#include "overlay/hazards/places.hpp"

namespace cuferry::overlay {

using namespace llvm;

namespace {

constexpr StringLiteral marker_name = "cuferry.kept_double";

bool is_double(const Value* value) { return value->getType()->getScalarType()->isDoubleTy(); }

bool is_marker(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == marker_name;
}

// Of clang's other slots, those of parameters and results have no lifetime, and a temporary is read only by a callee.
bool is_variable(const AllocaInst& slot) {
  if (const auto* fields = dyn_cast<StructType>(slot.getAllocatedType())) {
    return !fields->hasName() || !fields->getName().starts_with("printf_args");
  }
  const auto has_lifetime = [](const User* user) { return cast<Instruction>(user)->isLifetimeStartOrEnd(); };
  return !slot.getAllocatedType()->isDoubleTy() ||
         (any_of(slot.users(), has_lifetime) && any_of(slot.users(), IsaPred<LoadInst>));
}

bool keeps(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    const auto* slot = dyn_cast<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    return is_double(store->getValueOperand()) && (!slot || is_variable(*slot));
  }
  // No literal makes both operands of an operator into doubles.
  return isa<BinaryOperator>(instruction) && is_double(&instruction) &&
         all_of(instruction.operands(), IsaPred<FPExtInst, SIToFPInst, UIToFPInst>);
}

// Such as 2 * acos(-1.0), which any compiler works out itself.
bool is_constant(const Value* value, unsigned depth = 0) {
  constexpr unsigned deepest = 8;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return isa<Constant>(value);
  const auto* call = dyn_cast<CallInst>(value);
  if (depth == deepest || isa<PHINode, LoadInst, AllocaInst>(value) || (call && !is_double(call))) return false;
  return all_of(instruction->operands(), [&](const Value* operand) { return is_constant(operand, depth + 1); });
}

const Value* accessed_double(const Instruction& access) {
  if (isa<StoreInst>(access)) return is_double(access.getOperand(0)) ? access.getOperand(1) : nullptr;
  return isa<LoadInst, AtomicRMWInst>(access) && is_double(&access) ? access.getOperand(0) : nullptr;
}

bool is_parameter(const Value* object) {
  const auto* parameter = dyn_cast<Argument>(object);
  return parameter && parameter->hasByValAttr();
}

// A kernel's parameter that is rounded to a float at once loses nothing.
bool computes_with_parameter(const Instruction& instruction) {
  const bool is_kernel = instruction.getFunction()->getCallingConv() == CallingConv::PTX_Kernel;
  return is_kernel && !isa<FPTruncInst, StoreInst>(instruction) &&
         any_of(instruction.operands(), [](const Value* operand) {
           const auto* field = dyn_cast<LoadInst>(operand);
           return is_double(operand) &&
                  (isa<Argument>(operand) || (field && is_parameter(getUnderlyingObject(field->getOperand(0)))));
         });
}

}  // namespace

void mark_doubles(Module& module) {
  Type* type = Type::getDoubleTy(module.getContext());
  FunctionCallee marker = module.getOrInsertFunction(marker_name, Type::getVoidTy(module.getContext()), type);
  cast<Function>(marker.getCallee())->setOnlyAccessesInaccessibleMemory();
  for (Function* function : lowering::definitions(module)) {
    for (Instruction* instruction : lowering::instructions_of(*function)) {
      Value* value = isa<StoreInst>(instruction) ? instruction->getOperand(0) : instruction;
      if (value->getType() != type || !keeps(*instruction) || !is_users(*instruction)) continue;
      IRBuilder<>(instruction->getNextNode()).CreateCall(marker, value)->setDebugLoc(instruction->getDebugLoc());
    }
  }
}

bool may_keep_double(const Instruction& instruction) {
  return is_double(&instruction) || any_of(instruction.operands(), is_double);
}

const Instruction* find_kept_double(const Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    const Value* address = accessed_double(instruction);
    const Value* object = address ? getUnderlyingObject(address, 0) : nullptr;
    const auto* table = dyn_cast_or_null<GlobalVariable>(object);
    const bool is_in_memory = object && !isa<AllocaInst>(object) && !is_parameter(object) &&
                              !(table && table->isConstant() && !is_users(instruction));
    const bool is_in_variable = is_marker(instruction) && !is_constant(instruction.getOperand(0));
    if (is_in_memory || is_in_variable || computes_with_parameter(instruction)) return &instruction;
  }
  return nullptr;
}

}  // namespace cuferry::overlay
