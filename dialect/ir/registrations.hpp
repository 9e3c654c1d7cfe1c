// Finds the kernels of the host side.
#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace cuferry::dialect {

// The calls that register a kernel. Their second argument is its stub, and their third is its name.
inline std::vector<llvm::CallBase*> kernel_registrations(llvm::Module& module) {
  std::vector<llvm::CallBase*> calls;
  llvm::Function* registrar = module.getFunction("__cudaRegisterFunction");
  if (!registrar) return calls;
  for (llvm::User* user : registrar->users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call && llvm::isa<llvm::Function>(call->getArgOperand(1))) calls.push_back(call);
  }
  return calls;
}

}  // namespace cuferry::dialect
