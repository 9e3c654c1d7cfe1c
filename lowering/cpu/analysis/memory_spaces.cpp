// Each answer follows a pointer back to the objects that it is based on.
#include "lowering/cpu/analysis/memory_spaces.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

bool comes_only_from(const Value* pointer, function_ref<bool(const Value*)> test) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, test);
}

bool is_shared(const Value& pointer) {
  return comes_only_from(&pointer, [](const Value* object) {
    return object->getType()->getPointerAddressSpace() == shared_space ||
           called_primitive(*object) == Primitive::from_shared;
  });
}

bool uses_shared_memory(Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    return any_of(instruction.operands(),
                  [](const Value* operand) { return operand->getType()->isPointerTy() && is_shared(*operand); });
  });
}

// A kernel's parameters cannot point to shared or private memory.
bool is_global_object(const Value* object) {
  if (const auto* load = dyn_cast<LoadInst>(object)) return isa<Argument>(getUnderlyingObject(load->getOperand(0)));
  return isa<GlobalVariable>(object) && object->getType()->getPointerAddressSpace() == 0;
}

bool may_be_global(const Value* pointer) {
  return !is_shared(*pointer) && !comes_only_from(pointer, IsaPred<Argument, AllocaInst>);
}

}  // namespace cuferry::lowering::cpu
