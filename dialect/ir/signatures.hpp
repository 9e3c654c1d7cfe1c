// Changes a function's type, which LLVM cannot do in place.
#pragma once

#include <llvm/IR/Function.h>

namespace cuferry::dialect {

// The new function takes the name, properties, body and uses of `old`. The body still uses the old one's arguments.
inline llvm::Function& move_to_function_of_type(llvm::Function& old, llvm::FunctionType* type) {
  llvm::Function* function = llvm::Function::Create(type, old.getLinkage(), "", old.getParent());
  function->copyAttributesFrom(&old);
  function->setComdat(old.getComdat());
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->end(), &old);
  old.replaceAllUsesWith(function);
  return *function;
}

}  // namespace cuferry::dialect
