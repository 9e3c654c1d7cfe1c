// A module's functions, for passes that add or remove some as they go.
#pragma once

#include <llvm/IR/Module.h>

namespace cuferry::lowering {

inline llvm::SmallVector<llvm::Function*> definitions(llvm::Module& module) {
  llvm::SmallVector<llvm::Function*> found;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) found.push_back(&function);
  }
  return found;
}

}  // namespace cuferry::lowering
