// Finds the accesses through which the threads of a warp may talk to each other with no barrier between.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Function.h>

namespace cuferry::lowering::cpu {

struct Races {
  // These are to one array, and not proved to stay with each thread's own cells.
  llvm::SmallVector<llvm::Instruction*> accesses;
  // There would be more if two of the kernel's parameters pointed into one array.
  bool through_parameters = false;
};

// For the optimised body of a kernel, with packed parameters.
Races find_races(llvm::Function& body);

}  // namespace cuferry::lowering::cpu
