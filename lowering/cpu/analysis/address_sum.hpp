// An address as the sum of a pointer, scaled indices and a constant. The sum wraps, and promises nothing of bounds.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace cuferry::lowering::cpu {

struct AddressSum {
  AddressSum(llvm::Value* pointer, const llvm::DataLayout& layout) : root(pointer) {
    while (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(root)) {
      const auto* element = llvm::dyn_cast<llvm::GEPOperator>(root);
      if (element && !element->collectOffset(layout, 64, scales, constant)) {
        root = nullptr;
        return;
      }
      root = llvm::cast<llvm::User>(root)->getOperand(0);
    }
  }

  llvm::Value* root;  // null if the address has no such form
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scales;
  llvm::APInt constant{64, 0};
};

// The address of a load or store, and null for any other instruction.
inline llvm::Use* address_operand(llvm::Instruction& access) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access)) return nullptr;
  return &access.getOperandUse(llvm::isa<llvm::StoreInst>(access) ? llvm::StoreInst::getPointerOperandIndex() : 0);
}

}  // namespace cuferry::lowering::cpu
