// clang makes a function of the body of each OpenMP region.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>

namespace cuferry::dialect {

// `function`, and then the bodies of all the regions in it, nested ones too.
inline llvm::SmallSetVector<llvm::Function*, 4> with_regions(llvm::Function& function) {
  llvm::SmallSetVector<llvm::Function*, 4> found;
  found.insert(&function);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (llvm::Instruction& instruction : llvm::instructions(*found[i])) {
      for (llvm::Value* operand : instruction.operands()) {
        auto* body = llvm::dyn_cast<llvm::Function>(operand);
        if (body && body->getName().contains(".omp_")) found.insert(body);
      }
    }
  }
  return found;
}

}  // namespace cuferry::dialect
